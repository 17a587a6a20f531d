// ImGui's windows and widgets, each as a C function.
#include "editor_stub/gui/state.hpp"

using namespace vela;

namespace
{

// ImGui hides what follows "##", so a space of no width goes after each "#".
const char *plain(const char *label, const char *prefix = "")
{
    std::string &text = current().label;
    text = prefix;
    for (; *label; label++) {
        text += *label;
        if (*label == '#')
            text += "\u200b";
    }
    return text.c_str();
}

const char *hidden(const char *label)
{
    return plain(label, "##");
}

bool seen(const char *label, bool result = false)
{
    const vela_gui &gui = current();
    if (gui.observer && ImGui::IsItemVisible())
        gui.observer(gui.observer_user, label, vela_gui_item_rect());
    return result;
}

ImGuiWindowFlags window_flags(uint32_t flags)
{
    return (flags & VELA_GUI_CLEAR ? ImGuiWindowFlags_NoBackground : 0) |
           (flags & VELA_GUI_STILL
                ? ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse
                : 0);
}

void fill_by_default()
{
    if (!(GImGui->NextItemData.Flags & ImGuiNextItemDataFlags_HasWidth))
        ImGui::SetNextItemWidth(-FLT_MIN);
}

ImGuiDataType data_type(vela_field_type type)
{
    switch (type) {
    case VELA_FIELD_INT32:
        return ImGuiDataType_S32;
    case VELA_FIELD_UINT32:
        return ImGuiDataType_U32;
    case VELA_FIELD_INT64:
        return ImGuiDataType_S64;
    case VELA_FIELD_UINT64:
        return ImGuiDataType_U64;
    case VELA_FIELD_DOUBLE:
        return ImGuiDataType_Double;
    default:
        return ImGuiDataType_Float;
    }
}

} // namespace

// Windows

void vela_gui_begin_window(const char *name, vela_rect rect, uint32_t flags)
{
    constexpr ImGuiWindowFlags fixed = ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize |
                                       ImGuiWindowFlags_NoMove |
                                       ImGuiWindowFlags_NoBringToFrontOnFocus;
    bool floating = flags & VELA_GUI_FLOATING;
    ImGuiCond when = floating ? ImGuiCond_Once : ImGuiCond_Always;
    ImGui::SetNextWindowPos({rect.x, rect.y}, when);
    ImGui::SetNextWindowSize({ImMax(rect.width, 1.F), ImMax(rect.height, 1.F)}, when);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding,
                        flags & VELA_GUI_CLEAR ? ImVec2() : ImGui::GetStyle().WindowPadding);
    ImGui::Begin(plain(name), nullptr,
                 window_flags(flags) | ImGuiWindowFlags_NoFocusOnAppearing |
                     (floating ? 0 : fixed));
    ImGui::PopStyleVar();
}

void vela_gui_end_window()
{
    ImGui::End();
}

void vela_gui_begin_child(const char *name, vela_vec2 size, uint32_t flags)
{
    ImGui::BeginChild(plain(name), to_imgui(size), false, window_flags(flags));
}

void vela_gui_end_child()
{
    ImGui::EndChild();
}

float vela_gui_splitter(const char *name, vela_rect rect)
{
    vela_gui_begin_window(name, rect, VELA_GUI_CLEAR | VELA_GUI_STILL);
    vela_gui_surface(name, {rect.width, rect.height});
    bool held = ImGui::IsItemActive();
    vela_gui_paint_box(rect, held || ImGui::IsItemHovered() ? VELA_GUI_ACCENT : 0x131519ffU);
    ImGui::End();
    vela_vec2 mouse = vela_gui_mouse();
    ImVec2 grip = GImGui->ActiveIdClickOffset;
    if (!held)
        return 0;
    return rect.width < rect.height ? mouse.x - grip.x - rect.x : mouse.y - grip.y - rect.y;
}

bool vela_gui_window_focused()
{
    return ImGui::IsWindowFocused(ImGuiFocusedFlags_RootAndChildWindows);
}

bool vela_gui_appearing()
{
    return ImGui::IsWindowAppearing();
}

bool vela_gui_begin_menu_bar()
{
    return ImGui::BeginMainMenuBar();
}

void vela_gui_end_menu_bar()
{
    ImGui::EndMainMenuBar();
}

bool vela_gui_begin_menu(const char *label)
{
    return ImGui::BeginMenu(plain(label)) || seen(label);
}

void vela_gui_end_menu()
{
    ImGui::EndMenu();
}

bool vela_gui_menu_item(const char *label, const char *shortcut, bool enabled)
{
    return seen(label, ImGui::MenuItem(plain(label), shortcut, false, enabled));
}

bool vela_gui_begin_context_menu()
{
    return ImGui::BeginPopupContextItem();
}

bool vela_gui_begin_question(const char *title, bool asked)
{
    if (asked && !ImGui::IsPopupOpen(plain(title)))
        ImGui::OpenPopup(plain(title));
    ImGui::SetNextWindowPos(ImGui::GetMainViewport()->GetCenter(), 0, {0.5F, 0.5F});
    ImGui::SetNextWindowSize({480, 0});
    if (!ImGui::BeginPopupModal(plain(title), nullptr, ImGuiWindowFlags_NoResize))
        return false;
    if (!asked) {
        ImGui::CloseCurrentPopup();
        ImGui::EndPopup();
    }
    return asked;
}

void vela_gui_open_popup(const char *name)
{
    ImGui::OpenPopup(plain(name));
}

bool vela_gui_begin_popup(const char *name)
{
    bool open = ImGui::BeginPopup(plain(name), ImGuiWindowFlags_NoMove);
    if (open && vela_gui_escaped())
        ImGui::CloseCurrentPopup();
    return open;
}

void vela_gui_close_popup()
{
    ImGui::CloseCurrentPopup();
}

void vela_gui_end_popup()
{
    ImGui::EndPopup();
}

bool vela_gui_begin_combo(const char *label, const char *shown)
{
    std::string preview = plain(shown);
    fill_by_default();
    return ImGui::BeginCombo(hidden(label), preview.c_str(), ImGuiComboFlags_HeightLarge) ||
           seen(label);
}

void vela_gui_end_combo()
{
    ImGui::EndCombo();
}

// Layout

void vela_gui_push_id(uint64_t id)
{
    const char *bytes = reinterpret_cast<const char *>(&id);
    ImGui::PushOverrideID(ImHashData(bytes, sizeof id, GImGui->CurrentWindow->IDStack.back()));
}

void vela_gui_pop_id()
{
    ImGui::PopID();
}

void vela_gui_push_color(uint32_t color)
{
    ImGui::PushStyleColor(ImGuiCol_Text, to_imgui(color));
}

void vela_gui_pop_color()
{
    ImGui::PopStyleColor();
}

void vela_gui_begin_disabled(bool disabled)
{
    ImGui::BeginDisabled(disabled);
}

void vela_gui_end_disabled()
{
    ImGui::EndDisabled();
}

void vela_gui_same_line(float x)
{
    ImGui::SameLine(x);
}

void vela_gui_next_width(float width)
{
    ImGui::SetNextItemWidth(width);
}

void vela_gui_separator()
{
    ImGui::Separator();
}

vela_rect vela_gui_room()
{
    ImVec2 corner = ImGui::GetCursorScreenPos(), size = ImGui::GetContentRegionAvail();
    return {corner.x, corner.y, size.x, size.y};
}

void vela_gui_move_to(vela_vec2 place)
{
    ImGui::SetCursorScreenPos(to_imgui(place));
}

float vela_gui_row_height()
{
    return ImGui::GetFrameHeight();
}

vela_gui_list vela_gui_list_begin(uint32_t count)
{
    float height = vela_gui_row_height();
    vela_rect room = vela_gui_room();
    ImGui::Dummy({1, float(count) * height});
    auto first = ImMin(uint32_t(ImGui::GetScrollY() / height), count);
    auto end = ImMin(first + uint32_t(ImGui::GetWindowHeight() / height) + 2, count);
    return {first, end, {room.x, room.y}};
}

void vela_gui_list_row(const vela_gui_list *list, uint32_t row)
{
    ImGui::SetCursorScreenPos(
        {list->corner.x, list->corner.y + float(row) * vela_gui_row_height()});
    GImGui->CurrentWindow->DC.CurrLineTextBaseOffset = 0;
}

void vela_gui_list_reveal(uint32_t row)
{
    float top = float(row) * vela_gui_row_height();
    float least = top + vela_gui_row_height() - ImGui::GetWindowHeight();
    ImGui::SetScrollY(ImClamp(ImGui::GetScrollY(), least, top));
}

bool vela_gui_scrolled_to_end()
{
    return ImGui::GetScrollY() >= ImGui::GetScrollMaxY() - vela_gui_row_height();
}

// Widgets

void vela_gui_text(uint32_t color, const char *text)
{
    ImGui::PushStyleColor(ImGuiCol_Text, to_imgui(color));
    ImGui::AlignTextToFramePadding();
    ImGui::TextUnformatted(text);
    ImGui::PopStyleColor();
    seen(text);
}

void vela_gui_textf(uint32_t color, const char *format, ...)
{
    char text[2048];
    va_list arguments;
    va_start(arguments, format);
    ImFormatStringV(text, sizeof text, format, arguments);
    va_end(arguments);
    vela_gui_text(color, text);
}

void vela_gui_paragraph(uint32_t color, const char *text)
{
    ImGui::PushTextWrapPos();
    vela_gui_text(color, text);
    ImGui::PopTextWrapPos();
}

bool vela_gui_button(const char *label)
{
    return seen(label, ImGui::Button(plain(label)));
}

bool vela_gui_toggle(const char *label, bool on)
{
    ImGui::PushStyleColor(ImGuiCol_Button,
                          ImGui::GetStyleColorVec4(on ? ImGuiCol_ButtonActive : ImGuiCol_Button));
    bool pressed = vela_gui_button(label);
    ImGui::PopStyleColor();
    return pressed;
}

bool vela_gui_selectable(const char *label, bool selected)
{
    // With no spacing, it does not reach into the rows beside it.
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, ImVec2());
    ImGui::PushStyleVar(ImGuiStyleVar_SelectableTextAlign, ImVec2(0, 0.5F));
    GImGui->CurrentWindow->DC.CurrLineTextBaseOffset = 0;
    bool pressed = ImGui::Selectable(plain(label), selected, 0, {0, vela_gui_row_height()});
    ImGui::PopStyleVar(2);
    return seen(label, pressed);
}

bool vela_gui_header(const char *label)
{
    ImGui::PushStyleColor(ImGuiCol_Header, ImGui::GetStyleColorVec4(ImGuiCol_Button));
    bool open = ImGui::CollapsingHeader(plain(label), ImGuiTreeNodeFlags_DefaultOpen);
    ImGui::PopStyleColor();
    return seen(label, open);
}

bool vela_gui_expander(bool open)
{
    ImVec2 corner = ImGui::GetCursorScreenPos();
    bool pressed = ImGui::InvisibleButton("expander", {FONT_SIZE, vela_gui_row_height()});
    ImGui::RenderArrow(ImGui::GetWindowDrawList(), {corner.x, corner.y + 5},
                       to_imgui(ImGui::IsItemHovered() ? VELA_GUI_TEXT : VELA_GUI_DIM),
                       open ? ImGuiDir_Down : ImGuiDir_Right, 0.7F);
    return pressed;
}

void vela_gui_progress(float share, float width, const char *text)
{
    ImGui::ProgressBar(share, {width, 0}, plain(text));
}

void vela_gui_plot(const float *values, uint32_t count, uint32_t oldest, float most, float height)
{
    ImGui::PlotHistogram("##plot", values, int(count), int(oldest), nullptr, 0, most,
                         {vela_gui_room().width, height});
}

void vela_gui_surface(const char *label, vela_vec2 size)
{
    ImGui::InvisibleButton(plain(label), {ImMax(size.x, 1.F), ImMax(size.y, 1.F)},
                           ImGuiButtonFlags_MouseButtonMask_);
    seen(label);
}

vela_gui_edit vela_gui_text_field(const char *label, char *text, size_t size)
{
    vela_gui &gui = current();
    fill_by_default();
    bool changed = ImGui::InputTextWithHint(hidden(label), label, text, size,
                                            ImGuiInputTextFlags_AutoSelectAll);
    seen(label);
    if (changed) {
        gui.typed = text;
        gui.typed_in = ImGui::GetItemID();
    }
    if (!ImGui::IsItemDeactivated())
        return changed ? VELA_GUI_TYPED : VELA_GUI_UNTOUCHED;
    if (gui.typed_in == ImGui::GetItemID()) {
        ImStrncpy(text, gui.typed.c_str(), size);
        gui.typed_in = 0;
    }
    return vela_gui_escaped() ? VELA_GUI_ABANDONED : VELA_GUI_ENTERED;
}

bool vela_gui_check_field(const char *label, bool *value)
{
    return seen(label, ImGui::Checkbox(hidden(label), value));
}

void vela_gui_focus_next()
{
    ImGui::SetKeyboardFocusHere();
}

bool vela_gui_numbers(const char *label, vela_field_type type, void *values, uint32_t count,
                      float speed)
{
    ImGuiDataType kind = data_type(type);
    fill_by_default();
    return seen(label, ImGui::DragScalarN(hidden(label), kind, values, int(count), speed, nullptr,
                                          nullptr, kind >= ImGuiDataType_Float ? "%.6g" : nullptr,
                                          ImGuiSliderFlags_NoRoundToFormat));
}

// The last widget

bool vela_gui_hovered()
{
    return ImGui::IsItemHovered();
}

bool vela_gui_active()
{
    return ImGui::IsItemActive();
}

bool vela_gui_double_clicked()
{
    return ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
}

vela_rect vela_gui_item_rect()
{
    ImVec2 corner = ImGui::GetItemRectMin(), size = ImGui::GetItemRectSize();
    return {corner.x, corner.y, size.x, size.y};
}

void vela_gui_tooltip(const char *text)
{
    if (!ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) || ImGui::IsAnyItemActive())
        return;
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(600);
    ImGui::TextUnformatted(text);
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
}

void vela_gui_drag_source(const char *kind, const void *data, size_t size, const char *label)
{
    if (!ImGui::BeginDragDropSource(ImGuiDragDropFlags_SourceNoHoldToOpenOthers))
        return;
    ImGui::SetDragDropPayload(kind, data, size);
    ImGui::TextUnformatted(label);
    ImGui::EndDragDropSource();
}

const void *vela_gui_drop_target(const char *kind)
{
    if (!ImGui::BeginDragDropTarget())
        return nullptr;
    const ImGuiPayload *payload = ImGui::AcceptDragDropPayload(kind);
    const void *data = nullptr;
    if (payload) { // Ending the target frees it.
        std::string &kept = current().dropped;
        data =
            kept.assign(static_cast<const char *>(payload->Data), size_t(payload->DataSize)).data();
    }
    ImGui::EndDragDropTarget();
    return data;
}
