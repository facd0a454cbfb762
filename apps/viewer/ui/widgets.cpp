#include "theme.hpp"
#include "ui.h"

#include <imgui_internal.h>
#include <initializer_list>

void ui_paragraph(const char *text, ui_tone tone) {
    const ImU32 colors[] = {theme::text, theme::dim_text, theme::text, theme::text, theme::accent};
    ImGui::PushFont(theme::font(tone == UI_TITLE    ? theme::title_font
                                : tone == UI_STRONG ? theme::bold_font
                                                    : theme::regular_font));
    ImGui::PushStyleColor(ImGuiCol_Text, colors[tone]);
    bool wraps = ImGui::GetCurrentWindow()->DC.TextWrapPos < 0;
    if (wraps)
        ImGui::PushTextWrapPos(ImGui::GetContentRegionMax().x);
    ImGui::TextUnformatted(text);
    if (wraps)
        ImGui::PopTextWrapPos();
    ImGui::PopStyleColor();
    ImGui::PopFont();
}

void ui_text(const char *text, ui_tone tone) {
    if (tone != UI_TITLE)
        ImGui::AlignTextToFramePadding();
    ImGui::PushTextWrapPos(1e6f);
    ui_paragraph(text, tone);
    ImGui::PopTextWrapPos();
}

void ui_heading(const char *text) {
    ui_gap();
    ui_paragraph(text, UI_STRONG);
}

bool ui_hovered() {
    return ImGui::IsItemHovered();
}

bool ui_double_clicked() {
    return ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
}

bool ui_button(const char *label, float width, bool highlighted) {
    if (highlighted) {
        for (ImGuiCol part : {ImGuiCol_Button, ImGuiCol_ButtonHovered, ImGuiCol_ButtonActive})
            ImGui::PushStyleColor(part, theme::accent);
        ImGui::PushStyleColor(ImGuiCol_Text, theme::backdrop);
        ImGui::PushFont(theme::font(theme::bold_font));
    }
    bool clicked = ImGui::Button(label, {width, 0});
    if (highlighted) {
        ImGui::PopFont();
        ImGui::PopStyleColor(4);
    }
    return clicked;
}

bool ui_button_if(const char *label, bool enabled) {
    ImGui::BeginDisabled(!enabled);
    bool clicked = ui_button(label, 0, false);
    ImGui::EndDisabled();
    return clicked;
}

int ui_button_row(const char *const *labels, int count, int pressed) {
    float gap = ImGui::GetStyle().ItemInnerSpacing.x, spare = ui_width_left() + gap;
    for (int i = 0; i < count; i++)
        spare -= ui_text_width(labels[i]) + gap;
    int clicked = -1;
    ImGui::BeginGroup();
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, ImGui::GetStyle().FramePadding.y});
    for (int i = 0; i < count; i++) {
        if (i)
            ImGui::SameLine(0, gap);
        float width = floorf(ui_text_width(labels[i]) + spare / float(count));
        if (ui_button(labels[i], i + 1 < count ? width : ui_width_left(), i == pressed))
            clicked = i;
    }
    ImGui::PopStyleVar();
    ImGui::EndGroup();
    return clicked;
}

int ui_tabs(const char *const *labels, int count, int open) {
    float spare = ui_width_left(), height = ui_px(30);
    for (int i = 0; i < count; i++)
        spare -= ui_text_width(labels[i]);
    int clicked = -1;
    for (int i = 0; i < count; i++) {
        if (i)
            ImGui::SameLine(0, 0);
        float text_width = ui_text_width(labels[i]), margin = spare / float(2 * count);
        if (ImGui::InvisibleButton(labels[i], {floorf(text_width + 2 * margin), height}))
            clicked = i;
        ImVec2 min = ImGui::GetItemRectMin(), max = ImGui::GetItemRectMax();
        ImDrawList *list = ImGui::GetWindowDrawList();
        list->AddText({min.x + margin, min.y + ui_px(4)},
                      i == open || ui_hovered() ? theme::text : theme::dim_text, labels[i]);
        list->AddRectFilled({min.x, max.y - ui_px(i == open ? 2 : 1)}, max,
                            i == open ? theme::accent : theme::control);
    }
    return clicked;
}

bool ui_checkbox(const char *label, bool *value) {
    ImGui::PushStyleVar(ImGuiStyleVar_ItemInnerSpacing, ImGui::GetStyle().ItemSpacing);
    bool clicked = ImGui::Checkbox(label, value);
    ImGui::PopStyleVar();
    return clicked;
}

void ui_progress(float fraction) {
    ImGui::ProgressBar(fraction, {-FLT_MIN, ui_px(6)}, "");
}

bool ui_numbers(float *values, int count, const ui_range *range) {
    ImGuiSliderFlags flags =
        ImGuiSliderFlags_AlwaysClamp | (range->logarithmic ? ImGuiSliderFlags_Logarithmic : 0);
    if (range->speed == 0)
        return ImGui::SliderFloat("##value", values, range->min, range->max, range->format, flags);
    flags |= ImGuiSliderFlags_NoRoundToFormat;
    // With one component, ImGui 1.86's DragScalarN leaves its width to every later widget.
    if (count == 1)
        return ImGui::DragFloat("##value", values, range->speed, range->min, range->max,
                                range->format, flags);
    return ImGui::DragScalarN("##value", ImGuiDataType_Float, values, count, range->speed,
                              &range->min, &range->max, range->format, flags);
}

bool ui_swatch(float color[3], bool is_linear) {
    const float gamma = is_linear ? 2.2f : 1;
    float shown[3];
    for (int i = 0; i < 3; i++)
        shown[i] = powf(ImSaturate(color[i]), 1 / gamma);
    bool edited = ImGui::ColorEdit3("##color", shown,
                                    ImGuiColorEditFlags_NoInputs | ImGuiColorEditFlags_NoOptions |
                                        ImGuiColorEditFlags_NoTooltip);
    for (int i = 0; edited && i < 3; i++)
        color[i] = powf(shown[i], gamma);
    ImGui::SameLine(0, ImGui::GetStyle().ItemInnerSpacing.x);
    return edited;
}

bool ui_text_field(const char *hint, char *buffer, size_t size) {
    return ImGui::InputTextWithHint("##text", hint, buffer, size,
                                    ImGuiInputTextFlags_EnterReturnsTrue |
                                        ImGuiInputTextFlags_AutoSelectAll);
}

void ui_focus_next() {
    ImGui::SetKeyboardFocusHere();
}

// ImGui's own labels end at "##", so users' text is drawn apart from its widget. One line of it is.
static void draw_text(ImDrawList *list, ImVec2 at, float right, const char *text) {
    ImGui::RenderTextEllipsis(list, at, {right, at.y + ImGui::GetFontSize()}, right, right, text,
                              text + strcspn(text, "\n"), nullptr);
}

static void draw_chevron(ImDrawList *list, ImVec2 centre) {
    float arm = ui_px(4);
    const ImVec2 points[] = {{centre.x - arm, centre.y - arm / 2},
                             {centre.x, centre.y + arm / 2},
                             {centre.x + arm, centre.y - arm / 2}};
    list->AddPolyline(points, IM_ARRAYSIZE(points), theme::dim_text, 0, ui_px(1.5f));
}

bool ui_begin_menu(const char *text) {
    ImVec2 at = ImGui::GetCursorScreenPos(), padding = ImGui::GetStyle().FramePadding;
    float side = ImGui::GetFrameHeight(), right = at.x + (text ? ui_width_left() - side : 0);
    ImGui::SetNextItemWidth(right + side - at.x);
    ImDrawList *list = ImGui::GetWindowDrawList();
    bool open = ImGui::BeginCombo("##menu", nullptr,
                                  ImGuiComboFlags_HeightLarge | ImGuiComboFlags_NoArrowButton);
    draw_chevron(list, {right + side / 2, at.y + side / 2});
    if (text)
        draw_text(list, {at.x + padding.x, at.y + padding.y}, right, text);
    return open;
}

void ui_end_menu() {
    ImGui::EndCombo();
}

bool ui_item(int id, const char *text, bool selected, const float *dot) {
    ImVec2 at = ImGui::GetCursorScreenPos();
    float line = ImGui::GetFontSize();
    bool in_menu = ImGui::GetCurrentWindow()->Flags & ImGuiWindowFlags_Popup;
    float width = ImMax(ui_width_left(), in_menu ? ImMin(ui_text_width(text), ui_px(400)) : 0);
    float right = at.x + width + 1;
    ImGui::PushID(id);
    bool clicked =
        ImGui::Selectable("##item", selected, ImGuiSelectableFlags_AllowDoubleClick, {width, line});
    ImGui::PopID();
    ImDrawList *list = ImGui::GetWindowDrawList();
    if (dot) {
        list->AddCircleFilled({at.x + ui_px(5), at.y + line / 2}, ui_px(5),
                              ImGui::ColorConvertFloat4ToU32({dot[0], dot[1], dot[2], 1}));
        at.x += ui_px(18);
    }
    draw_text(list, at, right, text);
    return clicked;
}

void ui_list(size_t count, int rows, void (*item)(void *user, size_t index), void *user) {
    float pitch = ImGui::GetTextLineHeightWithSpacing(), padding = ui_px(7);
    float height = float(rows) * pitch - ImGui::GetStyle().ItemSpacing.y + 2 * padding;
    ImGui::PushStyleColor(ImGuiCol_ChildBg, theme::well);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {padding, padding});
    ImGui::BeginChild("list", {0, height}, false, ImGuiWindowFlags_AlwaysUseWindowPadding);
    ImGui::PopStyleVar();
    ImGui::PopStyleColor();
    ImGuiListClipper clipper;
    clipper.Begin(int(count), pitch);
    while (clipper.Step())
        for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; i++)
            item(user, i);
    ImGui::EndChild();
}
