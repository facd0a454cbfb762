// Colours, fonts and sizes.
#ifndef UI_THEME_HPP
#define UI_THEME_HPP

#include <imgui.h>

namespace theme {

constexpr ImU32 backdrop = IM_COL32(12, 13, 16, 255);
constexpr ImU32 panel = IM_COL32(26, 28, 34, 255);
constexpr ImU32 well = IM_COL32(19, 21, 26, 255);
constexpr ImU32 raised = IM_COL32(34, 37, 45, 255);
constexpr ImU32 control = IM_COL32(44, 48, 58, 255);
constexpr ImU32 hovered = IM_COL32(57, 62, 75, 255);
constexpr ImU32 active = IM_COL32(68, 74, 90, 255);
constexpr ImU32 text = IM_COL32(228, 230, 235, 255);
constexpr ImU32 dim_text = IM_COL32(156, 163, 177, 255);
constexpr ImU32 accent = IM_COL32(255, 176, 74, 255);
constexpr ImU32 soft_accent = IM_COL32(255, 176, 74, 105);
constexpr ImU32 faint_accent = IM_COL32(255, 176, 74, 52);
constexpr ImU32 error = IM_COL32(110, 32, 38, 255);

enum font_index { regular_font, bold_font, title_font };

inline ImFont *font(font_index index) {
    return ImGui::GetIO().Fonts->Fonts[index];
}

void apply();

} // namespace theme

#endif
