// Dear ImGui's life cycle: input in, triangles out.
#include "theme.hpp"
#include "ui.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <imgui_internal.h>

static_assert(sizeof(ui_vertex) == sizeof(ImDrawVert) && sizeof(ImDrawIdx) == sizeof(uint16_t),
              "ImGui was built with other vertices or indices");

// As it was at the frame's event. ImGui's own GLFW backend would read it as it is now.
static struct {
    float scale;
    double time;
    ImVec2 pointer{-FLT_MAX, -FLT_MAX};
    bool buttons[ImGuiMouseButton_COUNT];
    bool held[GLFW_KEY_LAST + 1]; // by place on the keyboard
    int pressed;                  // in this frame, by the letter on it; or 0
} input;

// Those that ImGui's widgets use.
static const struct {
    int glfw;
    ImGuiKey imgui;
} widget_keys[] = {{GLFW_KEY_TAB, ImGuiKey_Tab},
                   {GLFW_KEY_LEFT, ImGuiKey_LeftArrow},
                   {GLFW_KEY_RIGHT, ImGuiKey_RightArrow},
                   {GLFW_KEY_UP, ImGuiKey_UpArrow},
                   {GLFW_KEY_DOWN, ImGuiKey_DownArrow},
                   {GLFW_KEY_HOME, ImGuiKey_Home},
                   {GLFW_KEY_END, ImGuiKey_End},
                   {GLFW_KEY_DELETE, ImGuiKey_Delete},
                   {GLFW_KEY_BACKSPACE, ImGuiKey_Backspace},
                   {GLFW_KEY_ENTER, ImGuiKey_Enter},
                   {GLFW_KEY_ESCAPE, ImGuiKey_Escape},
                   {GLFW_KEY_A, ImGuiKey_A},
                   {GLFW_KEY_C, ImGuiKey_C},
                   {GLFW_KEY_V, ImGuiKey_V},
                   {GLFW_KEY_X, ImGuiKey_X},
                   {GLFW_KEY_Y, ImGuiKey_Y},
                   {GLFW_KEY_Z, ImGuiKey_Z}};

void ui_start(GLFWwindow *window, float scale) {
    input.scale = scale;
    ImGui::CreateContext();
    ImGuiIO &io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.ConfigInputTextCursorBlink = false; // the window idles
    io.KeyRepeatDelay = FLT_MAX;           // the system's repeats arrive as events
    io.ConfigDragClickToInputText = true;
    io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
    io.ClipboardUserData = window;
    io.GetClipboardTextFn = [](void *user) {
        return glfwGetClipboardString(static_cast<GLFWwindow *>(user));
    };
    io.SetClipboardTextFn = [](void *user, const char *text) {
        glfwSetClipboardString(static_cast<GLFWwindow *>(user), text);
    };
    theme::apply();
}

void ui_stop() {
    ImGui::DestroyContext();
}

float ui_px(float size) {
    return roundf(size * input.scale);
}

bool ui_control_held() {
    return input.held[GLFW_KEY_LEFT_CONTROL] || input.held[GLFW_KEY_RIGHT_CONTROL];
}

bool ui_shift_held() {
    return input.held[GLFW_KEY_LEFT_SHIFT] || input.held[GLFW_KEY_RIGHT_SHIFT];
}

// GLFW names a key by its place on a US keyboard; Ctrl+Z is wherever the user's layout has Z.
static int meaning_of(int key) {
    const char *name = glfwGetKeyName(key, 0);
    if (name && name[0] >= 'a' && name[0] <= 'z')
        return GLFW_KEY_A + name[0] - 'a';
    return key == GLFW_KEY_KP_ENTER ? GLFW_KEY_ENTER : key;
}

// ImGui 1.87 replaced its array of keys with events.
static void pass_key(int key, bool down) {
    ImGuiIO &io = ImGui::GetIO();
#if IMGUI_VERSION_NUM >= 18700
    io.ConfigInputTrickleEventQueue = false;
    io.AddKeyEvent(ImGuiMod_Ctrl, ui_control_held());
    io.AddKeyEvent(ImGuiMod_Shift, ui_shift_held());
    for (auto [glfw, imgui] : widget_keys)
        if (glfw == key)
            io.AddKeyEvent(imgui, down);
#else
    io.KeyCtrl = ui_control_held();
    io.KeyShift = ui_shift_held();
    io.KeysDown[key] = down;
    for (auto [glfw, imgui] : widget_keys)
        io.KeyMap[imgui] = glfw;
#endif
}

static void take_key(int key, bool down) {
    if (key < 0 || key > GLFW_KEY_LAST)
        return;
    input.held[key] = down;
    input.pressed = down ? meaning_of(key) : 0;
    pass_key(meaning_of(key), down);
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
        take_key(event.code, event.down);
        break;
    case UI_CHAR:
        ImGui::GetIO().AddInputCharacter(event.code);
        break;
    }
}

void ui_begin_frame(const ui_event *event, float width, float height) {
    input.pressed = 0;
    if (event)
        take_event(*event);
    ImGuiIO &io = ImGui::GetIO();
    io.MousePos = input.pointer;
    memcpy(io.MouseDown, input.buttons, sizeof input.buttons);
    io.DisplaySize = {width, height};
    double now = glfwGetTime();
    io.DeltaTime = ImMax(float(now - input.time), 1e-6f);
    input.time = now;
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

bool ui_is_typing() {
    return ImGui::GetIO().WantTextInput;
}

bool ui_shortcut(int key, bool control) {
    return input.pressed == key && ui_control_held() == control && (control || !ui_is_typing()) &&
           !ImGui::GetTopMostPopupModal();
}

bool ui_key_held(int key) {
    return input.held[key] && !ui_control_held() && !ui_is_typing() &&
           !ImGui::GetTopMostPopupModal();
}

bool ui_key_pressed(int key) {
    return input.pressed == key;
}

bool ui_is_dragging() {
    return ImGui::IsAnyMouseDown();
}
