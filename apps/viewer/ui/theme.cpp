#include "theme.hpp"
#include "ui.h"

extern "C" {
#include "fonts.h"
}

#include <initializer_list>

namespace theme {

static void add_font(const unsigned char *data, int size, float height) {
    // Latin, Greek, Cyrillic and punctuation: what Open Sans has.
    static const ImWchar ranges[] = {0x20, 0x52f, 0x1e00, 0x1eff, 0x2010, 0x2044, 0};
    ImFontConfig config;
    config.FontDataOwnedByAtlas = false;
    config.OversampleH = 2;
    config.RasterizerMultiply = 1.15f;
    ImGui::GetIO().Fonts->AddFontFromMemoryTTF(const_cast<unsigned char *>(data), size,
                                               ui_px(height), &config, ranges);
}

static void paint(ImU32 color, std::initializer_list<ImGuiCol> parts) {
    for (ImGuiCol part : parts)
        ImGui::GetStyle().Colors[part] = ImGui::ColorConvertU32ToFloat4(color);
}

static void set_colors() {
    paint(text, {ImGuiCol_Text});
    paint(dim_text, {ImGuiCol_TextDisabled});
    paint(panel, {ImGuiCol_WindowBg});
    paint(raised, {ImGuiCol_PopupBg});
    paint(0, {ImGuiCol_ScrollbarBg, ImGuiCol_ChildBg});
    paint(control, {ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_Separator});
    paint(hovered, {ImGuiCol_FrameBgHovered, ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered,
                    ImGuiCol_ScrollbarGrab, ImGuiCol_Border});
    paint(active, {ImGuiCol_FrameBgActive, ImGuiCol_ButtonActive, ImGuiCol_HeaderActive,
                   ImGuiCol_ScrollbarGrabHovered, ImGuiCol_ScrollbarGrabActive});
    paint(accent, {ImGuiCol_CheckMark, ImGuiCol_PlotHistogram, ImGuiCol_NavHighlight});
    paint(soft_accent, {ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive, ImGuiCol_TextSelectedBg});
    paint(faint_accent, {ImGuiCol_Header});
    paint(IM_COL32(0, 0, 0, 140), {ImGuiCol_ModalWindowDimBg});
}

static void set_sizes() {
    ImGuiStyle &style = ImGui::GetStyle();
    style.WindowPadding = {12, 10};
    style.FramePadding = {8, 3};
    style.ItemSpacing = {6, 5};
    style.ItemInnerSpacing = {3, 4};
    style.WindowMinSize = {1, 1};
    style.WindowBorderSize = style.ChildBorderSize = 0;
    style.FrameRounding = style.GrabRounding = style.ChildRounding = 4;
    style.PopupRounding = style.ScrollbarRounding = 6;
    style.ScrollbarSize = 11;
    style.GrabMinSize = 10;
    style.ScaleAllSizes(ui_px(100) / 100);
}

void apply() {
    add_font(ui_regular_font, ui_regular_font_size, 18);
    add_font(ui_bold_font, ui_bold_font_size, 18);
    add_font(ui_bold_font, ui_bold_font_size, 24);
    ImGui::GetIO().Fonts->Build();
    set_colors();
    set_sizes();
}

} // namespace theme
