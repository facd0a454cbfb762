#include "device/webgpu/adapters_native.h"

#include "base/array.h"
#include "device/webgpu/fork_guard.h"

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <wgpu.h>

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

pen_result pen_webgpu_list_adapters(pen_adapter_list *list) {
    list->instance = NULL;
    list->count = 0;
    PEN_TRY(pen_fork_guard_begin());
    WGPUInstanceExtras extras = {.chain.sType = (WGPUSType)WGPUSType_InstanceExtras,
                                 .backends = WGPUInstanceBackend_Primary,
                                 .flags = WGPUInstanceFlag_DiscardHalLabels};
    list->instance = wgpuCreateInstance(&(WGPUInstanceDescriptor){.nextInChain = &extras.chain});
    if (!list->instance)
        return pen_fail(PEN_ERROR_NO_ADAPTER, "WebGPU could not start");
    size_t count = wgpuInstanceEnumerateAdapters(list->instance, NULL, NULL);
    if (count > PEN_MOST_ADAPTERS)
        return pen_fail(PEN_ERROR_LIMIT, "there are more than %d adapters", PEN_MOST_ADAPTERS);
    WGPUAdapter handles[PEN_MOST_ADAPTERS];
    count = wgpuInstanceEnumerateAdapters(list->instance, NULL, handles);
    keep_drivers_loaded();
    for (; list->count < count; list->count++) {
        pen_adapter_entry entry = {handles[list->count],
                                   pen_adapter_describe(handles[list->count])};
        size_t at = list->count;
        for (; at && is_better(&entry.info, &list->entries[at - 1].info); at--)
            list->entries[at] = list->entries[at - 1];
        list->entries[at] = entry;
    }
    return PEN_OK;
}

void pen_webgpu_release_adapters(pen_adapter_list *list) {
    for (size_t i = 0; i < list->count; i++)
        if (list->entries[i].handle)
            wgpuAdapterRelease(list->entries[i].handle);
    if (list->instance)
        wgpuInstanceRelease(list->instance);
}
