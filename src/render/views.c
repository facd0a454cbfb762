#include "render/views.h"

#include "base/array.h"

#define FORMAT(name) (1u << PEN_FORMAT_##name)

static const pen_view_traits views[] = {
    [PEN_VIEW_COMBINED] = {true, "passes/resolve.wgsl"},
    [PEN_VIEW_DIFFUSE] = {true, "passes/resolve.wgsl"},
    [PEN_VIEW_SPECULAR] = {true, "passes/resolve.wgsl"},
    [PEN_VIEW_ALBEDO] = {false, "passes/aov.wgsl"},
    [PEN_VIEW_NORMAL] = {false, "passes/aov.wgsl"},
    [PEN_VIEW_DEPTH] = {false, "passes/aov.wgsl"},
    [PEN_VIEW_ID] = {false, "passes/aov.wgsl"},
    [PEN_VIEW_LIGHT_COUNT] = {false, "passes/aov.wgsl"},
    [PEN_VIEW_ILLUMINANCE] = {true, "passes/illuminance.wgsl"},
};

static const pen_content_traits contents[] = {
    [PEN_CONTENT_PICTURE] = {PEN_REQUESTED_VIEW, FORMAT(RGBA8) | FORMAT(RGBA32F)},
    [PEN_CONTENT_ALBEDO] = {PEN_VIEW_ALBEDO, FORMAT(RGBA8) | FORMAT(RGBA32F)},
    [PEN_CONTENT_NORMAL] = {PEN_VIEW_NORMAL, FORMAT(RGBA8) | FORMAT(RGBA32F)},
    [PEN_CONTENT_DEPTH] = {PEN_VIEW_DEPTH, FORMAT(R32F)},
    [PEN_CONTENT_ID] = {PEN_VIEW_ID, FORMAT(R32U)},
    [PEN_CONTENT_OBJECT] = {PEN_VIEW_ID, FORMAT(R32U)},
    [PEN_CONTENT_ILLUMINANCE] = {PEN_VIEW_ILLUMINANCE, FORMAT(R32F)},
};

const pen_view_traits *pen_view_traits_of(uint32_t view) {
    return view < PEN_COUNT_OF(views) ? &views[view] : NULL;
}

const pen_content_traits *pen_content_traits_of(uint32_t content) {
    return content < PEN_COUNT_OF(contents) ? &contents[content] : NULL;
}

uint32_t pen_content_view(uint32_t content, uint32_t requested_view) {
    const uint32_t view = contents[content].view;
    return view == PEN_REQUESTED_VIEW ? requested_view : view;
}
