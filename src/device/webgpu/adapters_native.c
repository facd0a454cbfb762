#include "device/webgpu/adapters_native.h"

#include "base/desc.h"
#include "device/webgpu/fork_guard.h"

#include <dlfcn.h>
#include <glob.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <wgpu.h>

enum { MOST_ADAPTERS = 64 };

typedef struct adapter_list {
    WGPUInstance instance;
    size_t count;
    struct adapter_entry {
        WGPUAdapter handle;
        pen_adapter_info info;
    } entries[MOST_ADAPTERS];
} adapter_list;

static bool machine_has_gpu(void) {
    glob_t found;
    bool any = !glob("/dev/{dri/renderD*,nvidia[0-9]*,dxg}", GLOB_BRACE, NULL, &found);
    globfree(&found);
    return any;
}

typedef PEN_ARRAY(char *) path_list;

static int note_driver(struct dl_phdr_info *library, size_t size, void *paths) {
    (void)size;
    if (strstr(library->dlpi_name, "nvidia") || strstr(library->dlpi_name, "vulkan")) {
        char *path = strdup(library->dlpi_name);
        if (path && PEN_PUSH(*(path_list *)paths, path))
            free(path);
    }
    return 0;
}

/* NVIDIA's driver leaves destructors with the threads that used it, and they crash if the Vulkan
 * loader has unloaded it by the time that they end. */
static void keep_drivers_loaded(void) {
    path_list paths = {0};
    dl_iterate_phdr(note_driver, &paths); /* which holds a lock that dlopen() may wait for */
    for (size_t i = 0; i < paths.count; i++) {
        dlopen(paths.items[i], RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
        free(paths.items[i]);
    }
    free(paths.items);
}

static void copy_text(char *to, size_t size, WGPUStringView text) {
    snprintf(to, size, "%.*s", (int)PEN_MIN(text.length, size), text.data ? text.data : "");
}

pen_adapter_info pen_adapter_describe(WGPUAdapter adapter) {
    WGPUAdapterInfo found = {0};
    wgpuAdapterGetInfo(adapter, &found);
    pen_adapter_info info = {.struct_size = sizeof info, .kind = PEN_ADAPTER_INTEGRATED};
    if (found.adapterType == WGPUAdapterType_DiscreteGPU)
        info.kind = PEN_ADAPTER_DISCRETE;
    if (found.adapterType == WGPUAdapterType_CPU)
        info.kind = PEN_ADAPTER_SOFTWARE;
    copy_text(info.name, sizeof info.name, found.device);
    copy_text(info.driver, sizeof info.driver, found.description);
    snprintf(info.backend, sizeof info.backend, "%s",
             found.backendType == WGPUBackendType_Metal   ? "Metal"
             : found.backendType == WGPUBackendType_D3D12 ? "D3D12"
                                                          : "Vulkan");
    wgpuAdapterInfoFreeMembers(found);
    return info;
}

/* GPUs keep the system's order; of two software drivers, the newer is several times faster. */
static bool is_better(const pen_adapter_info *a, const pen_adapter_info *b) {
    if (a->kind != b->kind)
        return a->kind < b->kind;
    return a->kind == PEN_ADAPTER_SOFTWARE && strverscmp(a->driver, b->driver) > 0;
}

static pen_result list_adapters(adapter_list *list) {
    PEN_TRY(pen_fork_guard_begin());
    WGPUInstanceExtras extras = {.chain.sType = (WGPUSType)WGPUSType_InstanceExtras,
                                 .backends = WGPUInstanceBackend_Primary,
                                 .flags = WGPUInstanceFlag_DiscardHalLabels};
    list->count = 0;
    list->instance = wgpuCreateInstance(&(WGPUInstanceDescriptor){.nextInChain = &extras.chain});
    if (!list->instance)
        return pen_fail(PEN_ERROR_NO_ADAPTER, "WebGPU could not start");
    size_t count = wgpuInstanceEnumerateAdapters(list->instance, NULL, NULL);
    if (count > MOST_ADAPTERS) {
        wgpuInstanceRelease(list->instance);
        return pen_fail(PEN_ERROR_LIMIT, "there are more than %d adapters", MOST_ADAPTERS);
    }
    WGPUAdapter handles[MOST_ADAPTERS];
    count = wgpuInstanceEnumerateAdapters(list->instance, NULL, handles);
    keep_drivers_loaded();
    for (; list->count < count; list->count++) {
        struct adapter_entry entry = {handles[list->count],
                                      pen_adapter_describe(handles[list->count])};
        size_t at = list->count;
        for (; at && is_better(&entry.info, &list->entries[at - 1].info); at--)
            list->entries[at] = list->entries[at - 1];
        list->entries[at] = entry;
    }
    return PEN_OK;
}

static void release_list(adapter_list *list) {
    for (size_t i = 0; i < list->count; i++)
        wgpuAdapterRelease(list->entries[i].handle);
    wgpuInstanceRelease(list->instance);
}

pen_result pen_list_adapters(pen_adapter_info *infos, size_t capacity, size_t *count) {
    if (!count || (capacity && !infos))
        return pen_invalid("pen_list_adapters: infos or count is NULL");
    adapter_list list;
    PEN_TRY(list_adapters(&list));
    pen_result result = PEN_OK;
    for (size_t i = 0; i < PEN_MIN(capacity, list.count) && !result; i++) {
        pen_adapter_info *info = (pen_adapter_info *)pen_desc_at(infos, i);
        info->struct_size = infos->struct_size;
        result = PEN_DESC_WRITE(pen_adapter_info, info, &list.entries[i].info);
    }
    *count = list.count;
    release_list(&list);
    return result;
}

static bool is_automatic(const char *wanted) {
    return !wanted || !*wanted || !strcmp(wanted, "auto");
}

static bool matches(const adapter_list *list, size_t index, const char *wanted) {
    const pen_adapter_info *info = &list->entries[index].info;
    if (is_automatic(wanted))
        return true;
    if (!strcmp(wanted, "software"))
        return info->kind == PEN_ADAPTER_SOFTWARE;
    /* Longer numbers are names, such as 4090. */
    if (strlen(wanted) <= 2 && strspn(wanted, "0123456789") == strlen(wanted))
        return strtoul(wanted, NULL, 10) == index;
    return strcasestr(info->name, wanted) || strcasestr(info->driver, wanted);
}

static pen_result explain_no_match(const adapter_list *list, const char *wanted) {
    if (!list->count)
        return pen_fail(PEN_ERROR_NO_ADAPTER,
                        "there is no graphics adapter: install your GPU's Vulkan driver, or the "
                        "software one (on Debian: libvulkan1 and mesa-vulkan-drivers)");
    pen_set_error("no adapter matches \"%s\"; there are:", wanted);
    for (size_t i = 0; i < list->count; i++)
        pen_set_error("%s%s %zu \"%s\"", pen_last_error(), i ? "," : "", i,
                      list->entries[i].info.name);
    return PEN_ERROR_NO_ADAPTER;
}

pen_result pen_adapter_choose(pen_webgpu *gpu, const char *wanted) {
    adapter_list list;
    PEN_TRY(list_adapters(&list));
    size_t index = 0;
    while (index < list.count && !matches(&list, index, wanted))
        index++;
    pen_result result = index < list.count ? PEN_OK : explain_no_match(&list, wanted);
    if (!result) {
        gpu->instance = list.instance;
        gpu->adapter = list.entries[index].handle;
        wgpuInstanceAddRef(gpu->instance);
        wgpuAdapterAddRef(gpu->adapter);
        if (is_automatic(wanted) && list.entries[index].info.kind == PEN_ADAPTER_SOFTWARE &&
            machine_has_gpu())
            pen_log(&gpu->owner->logger, PEN_LOG_WARNING,
                    "this machine has a GPU, but Vulkan finds no driver for it, so the software "
                    "adapter draws. NVIDIA's driver needs libegl1 and libglvnd0, even headless");
    }
    release_list(&list);
    return result;
}
