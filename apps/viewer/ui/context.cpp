// Dear ImGui's life cycle: input in, triangles out.
#include "theme.hpp"
#include "ui.h"

#include <GLFW/glfw3.h>
#include <backends/imgui_impl_glfw.h>
#include <imgui_internal.h>

static_assert(sizeof(ui_vertex) == sizeof(ImDrawVert) && sizeof(ImDrawIdx) == sizeof(uint16_t),
              "ImGui was built with other vertices or indices");

static struct {
    GLFWwindow *window;
    float scale;
    ImVec2 pointer{-FLT_MAX, -FLT_MAX};
    bool buttons[ImGuiMouseButton_COUNT];
} input;

void ui_start(GLFWwindow *window, float scale) {
    input.window = window;
    input.scale = scale;
    ImGui::CreateContext();
    ImGuiIO &io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.ConfigInputTextCursorBlink = false; // the window idles
    io.KeyRepeatDelay = FLT_MAX;           // the system's repeats arrive as events
    io.ConfigDragClickToInputText = true;
    io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
    ImGui_ImplGlfw_InitForOther(window, false);
    theme::apply();
}

void ui_stop() {
    ImGui_ImplGlfw_Shutdown();
    ImGui::DestroyContext();
}

float ui_px(float size) {
    return roundf(size * input.scale);
}

static void take_event(const ui_event &event) {
    switch (event.type) {
    case UI_MOVE:
        input.pointer = {event.x, event.y};
        break;
    case UI_LEAVE:
        if (!ImGui::IsAnyMouseDown())
            input.pointer = {-FLT_MAX, -FLT_MAX};
        break;
    case UI_BUTTON:
        if (event.code < ImGuiMouseButton_COUNT)
            input.buttons[event.code] = event.down;
        break;
    case UI_WHEEL:
        ImGui::GetIO().MouseWheel += event.y;
        break;
    case UI_KEY:
        ImGui_ImplGlfw_KeyCallback(input.window, event.code, 0,
                                   event.down ? GLFW_PRESS : GLFW_RELEASE, 0);
        break;
    case UI_CHAR:
        ImGui::GetIO().AddInputCharacter(event.code);
        break;
    }
}

void ui_begin_frame(const ui_event *event, float width, float height) {
    ImGui_ImplGlfw_NewFrame();
    if (event)
        take_event(*event);
    // The backend read the pointer as it is now; a frame needs it as it was at the event.
    ImGuiIO &io = ImGui::GetIO();
    io.MousePos = input.pointer;
    memcpy(io.MouseDown, input.buttons, sizeof input.buttons);
    io.DisplaySize = {width, height};
    io.DisplayFramebufferScale = {1, 1};
    io.DeltaTime = ImMax(io.DeltaTime, 1e-6f);
    ImGui::NewFrame();
}

void ui_end_frame() {
    if (ImGui::GetTopMostPopupModal())
        GImGui->DimBgRatio = 1; // its fade would need a stream of frames
    ImGui::Render();
}

uint32_t ui_layer_count() {
    return ImGui::GetDrawData()->CmdListsCount;
}

ui_layer ui_get_layer(uint32_t layer) {
    const ImDrawList &list = *ImGui::GetDrawData()->CmdLists[layer];
    return {reinterpret_cast<const ui_vertex *>(list.VtxBuffer.Data), list.IdxBuffer.Data,
            uint32_t(list.VtxBuffer.Size), uint32_t(list.IdxBuffer.Size),
            uint32_t(list.CmdBuffer.Size)};
}

ui_command ui_get_command(uint32_t layer, uint32_t command) {
    const ImDrawCmd &draw = ImGui::GetDrawData()->CmdLists[layer]->CmdBuffer[int(command)];
    return {{draw.ClipRect.x, draw.ClipRect.y, draw.ClipRect.z, draw.ClipRect.w},
            draw.TextureId,
            draw.VtxOffset,
            draw.IdxOffset,
            draw.ElemCount};
}

const uint8_t *ui_font_rgba(int *width, int *height) {
    unsigned char *pixels;
    ImGui::GetIO().Fonts->GetTexDataAsRGBA32(&pixels, width, height);
    return pixels;
}

bool ui_shortcut(int key, bool control) {
    const ImGuiIO &io = ImGui::GetIO();
    return (control || !io.WantTextInput) && !ImGui::GetTopMostPopupModal() &&
           io.KeyCtrl == control && ImGui::IsKeyPressed(key, false);
}

bool ui_escape_pressed() {
    return ImGui::IsKeyPressed(GLFW_KEY_ESCAPE, false);
}

bool ui_is_dragging() {
    return ImGui::IsAnyMouseDown();
}
