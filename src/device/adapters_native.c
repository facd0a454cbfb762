/* Lists the adapters of both back ends, and chooses one. */
#include "device/webgpu/adapters_native.h"
#include "base/desc.h"
#include "device/cpu/backend.h"
#include "device/webgpu/backend.h"

#include <glob.h>

static bool machine_has_gpu(void) {
    glob_t found;
    bool any = !glob("/dev/{dri/renderD*,nvidia[0-9]*,dxg}", GLOB_BRACE, NULL, &found);
    globfree(&found);
    return any;
}

/* Our own back end has no handle, and comes after the GPUs. It is there even if Vulkan fails. */
static pen_result list_adapters(pen_adapter_list *list) {
    const pen_result vulkan = pen_webgpu_list_adapters(list);
    const pen_cpu_width *width = pen_cpu_find_width(NULL);
    if (!width)
        return vulkan;
    size_t at = list->count++;
    for (; at && list->entries[at - 1].info.kind == PEN_ADAPTER_SOFTWARE; at--)
        list->entries[at] = list->entries[at - 1];
    list->entries[at] = (pen_adapter_entry){NULL, pen_cpu_describe(width)};
    return vulkan;
}

pen_result pen_list_adapters(pen_adapter_info *infos, size_t capacity, size_t *count) {
    if (!count || (capacity && !infos))
        return pen_invalid("pen_list_adapters: infos or count is NULL");
    pen_adapter_list list;
    list_adapters(&list);
    pen_result result = PEN_OK;
    for (size_t i = 0; i < PEN_MIN(capacity, list.count) && !result; i++) {
        pen_adapter_info *info = (pen_adapter_info *)pen_desc_at(infos, i);
        info->struct_size = infos->struct_size;
        result = PEN_DESC_WRITE(pen_adapter_info, info, &list.entries[i].info);
    }
    *count = list.count;
    pen_webgpu_release_adapters(&list);
    return result;
}

static bool is_automatic(const char *wanted) {
    return !*wanted || !strcmp(wanted, "auto");
}

static bool matches(const pen_adapter_list *list, size_t index, const char *wanted) {
    const pen_adapter_info *info = &list->entries[index].info;
    if (is_automatic(wanted))
        return true;
    /* Longer numbers are names, such as 4090. */
    if (strlen(wanted) <= 2 && strspn(wanted, "0123456789") == strlen(wanted))
        return strtoul(wanted, NULL, 10) == index;
    return strcasestr(info->name, wanted) || strcasestr(info->driver, wanted);
}

static pen_result explain_no_match(const pen_adapter_list *list, const char *wanted) {
    pen_set_error("no adapter matches \"%s\"; there are:", wanted);
    for (size_t i = 0; i < list->count; i++)
        pen_set_error("%s%s %zu \"%s\"", pen_last_error(), i ? "," : "", i,
                      list->entries[i].info.name);
    return PEN_ERROR_NO_ADAPTER;
}

static pen_result open_listed(pen_device *device, const char *wanted) {
    pen_adapter_list list;
    pen_result result = list_adapters(&list);
    size_t index = 0;
    while (index < list.count && !matches(&list, index, wanted))
        index++;
    if (index < list.count) {
        const pen_adapter_entry *chosen = &list.entries[index];
        if (is_automatic(wanted) && !chosen->handle)
            pen_log(&device->logger, PEN_LOG_WARNING,
                    "the CPU draws, though this machine has a GPU: %s",
                    result ? pen_last_error()
                           : "Vulkan finds no driver for it. NVIDIA's driver needs libegl1 and "
                             "libglvnd0, even headless");
        result = chosen->handle ? pen_webgpu_open(device, NULL, list.instance, chosen->handle)
                                : pen_cpu_open(device, pen_cpu_find_width(NULL));
    } else if (!result) {
        result = explain_no_match(&list, wanted);
    }
    pen_webgpu_release_adapters(&list);
    return result;
}

pen_result pen_device_open_begin(pen_device *device, const char *adapter, bool timed) {
    device->timed = timed;
    adapter = adapter ? adapter : "auto";
    /* These leave Vulkan alone, which takes time to start and does not survive fork(). */
    const bool names_width = !strncmp(adapter, "cpu:", strlen("cpu:"));
    const bool wants_cpu = is_automatic(adapter) ? !machine_has_gpu()
                                                 : names_width || !strcasecmp(adapter, "cpu") ||
                                                       !strcmp(adapter, "software");
    if (!wants_cpu)
        return open_listed(device, adapter);
    const pen_cpu_width *width = pen_cpu_find_width(names_width ? strchr(adapter, ':') + 1 : NULL);
    if (!width)
        return pen_fail(PEN_ERROR_NO_ADAPTER,
                        "no adapter matches \"%s\": this processor or build lacks that width, of "
                        "avx512, avx2 and portable",
                        names_width ? adapter : "cpu");
    return pen_cpu_open(device, width);
}

/* ---- A CPU device's companion ---- */

static pen_result open_best_of_webgpu(pen_device *device) {
    pen_adapter_list list;
    pen_result result = pen_webgpu_list_adapters(&list);
    if (!result && !list.count)
        result = pen_fail(PEN_ERROR_NO_ADAPTER,
                          "there is no WebGPU adapter: install your GPU's Vulkan driver, or the "
                          "software one (on Debian: libvulkan1 and mesa-vulkan-drivers)");
    if (!result)
        result = pen_webgpu_open(device, NULL, list.instance, list.entries[0].handle);
    pen_webgpu_release_adapters(&list);
    return result ? result : pen_device_open_poll(device);
}

pen_result pen_device_for_host(pen_device *device, pen_device **webgpu) {
    if (pen_cpu_width_of(device) && !device->companion) {
        pen_device *companion = calloc(1, sizeof *companion);
        if (!companion)
            return pen_out_of_memory();
        companion->logger = device->logger;
        const pen_result result = open_best_of_webgpu(companion);
        if (result) {
            pen_device_close(companion);
            free(companion);
            return result;
        }
        device->companion = companion;
    }
    *webgpu = device->companion ? device->companion : device;
    return PEN_OK;
}

void pen_device_share_texture(pen_device *device, const char *name) {
    const void *texels = device->companion ? pen_cpu_texels(device, name) : NULL;
    if (!texels)
        return;
    const pen_texture_shape shape = pen_device_find(device, name)->shape;
    pen_device_texture(device->companion, name, shape);
    pen_device_write_texture(device->companion, name, 0, (pen_texel_place){0}, shape.width,
                             shape.height, texels);
}
