// Areas, rows, and the picture with what is drawn over it.
#include "theme.hpp"
#include "ui.h"

#include <imgui_internal.h>

constexpr ImGuiWindowFlags fixed_window =
    ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoScrollWithMouse;

void ui_begin_area(const char *label, ui_area_kind kind, ui_rect rect) {
    // The picture lies on the colour that the window is cleared to.
    const ImU32 backgrounds[] = {0, theme::panel, theme::panel, theme::raised, theme::error};
    bool floats = kind >= UI_AREA_NOTICE;
    ImVec2 padding = ImGui::GetStyle().WindowPadding;
    if (kind == UI_AREA_PICTURE)
        padding = {0, 0};
    else if (kind == UI_AREA_BAR)
        padding.y = floorf((rect.height - ImGui::GetFrameHeight()) / 2);
    ImGui::SetNextWindowPos({rect.x, rect.y});
    ImGui::SetNextWindowSize({rect.width, floats ? 0 : rect.height});
    ImGui::PushStyleColor(ImGuiCol_WindowBg, backgrounds[kind]);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, padding);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, floats ? ui_px(6) : 0);
    ImGui::Begin(label, nullptr,
                 fixed_window | ImGuiWindowFlags_NoFocusOnAppearing |
                     (floats ? 0 : ImGuiWindowFlags_NoBringToFrontOnFocus));
    ImGui::PopStyleVar(2);
    ImGui::PopStyleColor();
    ImGui::PushItemWidth(-FLT_MIN);
}

void ui_end_area() {
    ImGui::PopItemWidth();
    ImGui::End();
}

void ui_begin_scroll(const char *label) {
    // The scroll bar always has its room, in the area's margin, so that rows never shift.
    ImGui::BeginChild(label,
                      {ImGui::GetContentRegionAvail().x + ImGui::GetStyle().ScrollbarSize, 0});
    ImGuiWindow *window = ImGui::GetCurrentWindow();
    float right = window->Pos.x + window->Size.x - ImGui::GetStyle().ScrollbarSize;
    window->ContentRegionRect.Max.x = window->WorkRect.Max.x = right;
    ImGui::PushItemWidth(-FLT_MIN);
}

void ui_end_scroll() {
    ImGui::PopItemWidth();
    ImGui::EndChild();
}

bool ui_begin_dialog(const char *label, float width) {
    if (!ImGui::IsPopupOpen(label))
        ImGui::OpenPopup(label);
    ImVec2 display = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos({display.x / 2, display.y / 2}, ImGuiCond_Always, {0.5f, 0.5f});
    ImGui::SetNextWindowSize({ImMin(width, display.x), 0});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, ui_px(8));
    bool open = ImGui::BeginPopupModal(label, nullptr, fixed_window);
    ImGui::PopStyleVar();
    if (open)
        ImGui::PushItemWidth(-FLT_MIN);
    return open;
}

void ui_end_dialog(bool close) {
    if (close)
        ImGui::CloseCurrentPopup();
    ImGui::PopItemWidth();
    ImGui::EndPopup();
}

void ui_same_line() {
    ImGui::SameLine();
}

void ui_same_line_right(float width) {
    ImGui::SameLine();
    ImGui::SetCursorPosX(ImMax(ImGui::GetCursorPosX(), ImGui::GetContentRegionMax().x - width));
}

void ui_gap() {
    ImGui::Dummy({0, ui_px(2)});
}

float ui_width_left() {
    return ImGui::GetContentRegionAvail().x;
}

float ui_text_width(const char *text) {
    return ImGui::CalcTextSize(text).x;
}

void ui_next_width(float width) {
    ImGui::SetNextItemWidth(width);
}

void ui_push_id(const char *label) {
    ImGui::PushID(label);
}

void ui_pop_id() {
    ImGui::PopID();
}

void ui_begin_row(const char *text) {
    ImGui::PushID(text);
    ImGui::BeginGroup();
    ImVec2 at = ImGui::GetCursorScreenPos(),
           size = {ui_px(UI_CAPTION_WIDTH), ImGui::GetFrameHeight()};
    float right = at.x + size.x;
    ImGui::PushStyleColor(ImGuiCol_Text, theme::dim_text);
    ImGui::RenderTextEllipsis(
        ImGui::GetWindowDrawList(), {at.x, at.y + ImGui::GetStyle().FramePadding.y},
        {right, at.y + size.y}, right, right, text, text + strlen(text), nullptr);
    ImGui::PopStyleColor();
    ImGui::Dummy(size);
    ImGui::SameLine();
}

bool ui_end_row() {
    ImGui::EndGroup();
    ImGui::PopID();
    return ui_hovered();
}

ui_pointer ui_capture_pointer(bool any_button) {
    const ImGuiIO &io = ImGui::GetIO();
    ImVec2 origin = ImGui::GetWindowPos();
    ImGui::InvisibleButton("picture", ImGui::GetWindowSize(),
                           any_button ? ImGuiButtonFlags_MouseButtonMask_
                                      : ImGuiButtonFlags_MouseButtonLeft);
    bool active = ImGui::IsItemActive(), pressed = ImGui::IsItemActivated();
    bool dragging = active && !pressed;
    return {io.MousePos.x - origin.x,
            io.MousePos.y - origin.y,
            dragging ? io.MouseDelta.x : 0,
            dragging ? io.MouseDelta.y : 0,
            ImGui::IsItemHovered() ? -io.MouseWheel : 0,
            active ? GImGui->ActiveIdMouseButton : -1,
            pressed,
            ImGui::IsItemDeactivated(),
            pressed && ui_double_clicked(),
            io.KeyShift,
            !active && ImGui::IsItemHovered()};
}

static ImVec2 in_area(float x, float y) {
    return {ImGui::GetWindowPos().x + x, ImGui::GetWindowPos().y + y};
}

static ImU32 pack(const float rgb[3], float opacity) {
    return ImGui::ColorConvertFloat4ToU32({rgb[0], rgb[1], rgb[2], opacity});
}

void ui_picture(void *texture, ui_rect rect) {
    ImGui::GetWindowDrawList()->AddImage(texture, in_area(rect.x, rect.y),
                                         in_area(rect.x + rect.width, rect.y + rect.height));
}

void ui_line(const float from[2], const float to[2], const float rgb[3], float opacity) {
    // A dark edge shows the line against a bright picture.
    const float black[3] = {};
    ImDrawList *list = ImGui::GetWindowDrawList();
    ImVec2 a = in_area(from[0], from[1]), b = in_area(to[0], to[1]);
    list->AddLine(a, b, pack(black, 0.4f * opacity), ui_px(3));
    list->AddLine(a, b, pack(rgb, opacity), ui_px(1));
}

void ui_circle(const float at[2], float radius, float thickness, const float rgb[3],
               float opacity) {
    ImDrawList *list = ImGui::GetWindowDrawList();
    if (thickness > 0)
        list->AddCircle(in_area(at[0], at[1]), radius, pack(rgb, opacity), 0, thickness);
    else
        list->AddCircleFilled(in_area(at[0], at[1]), radius, pack(rgb, opacity));
}

void ui_tag(const float at[2], const char *text) {
    ImVec2 size = ImGui::CalcTextSize(text), padding = ImGui::GetStyle().FramePadding;
    size = {size.x + 2 * padding.x, size.y + 2 * padding.y};
    ImVec2 corner = in_area(ImMin(at[0] + ui_px(12), ImGui::GetWindowWidth() - size.x),
                            ImMax(at[1] - size.y - ui_px(4), 0.0f));
    ImDrawList *list = ImGui::GetWindowDrawList();
    list->AddRectFilled(corner, {corner.x + size.x, corner.y + size.y}, theme::raised, ui_px(4));
    list->AddText({corner.x + padding.x, corner.y + padding.y}, theme::text, text);
}
