// ImGui sees only the state of the mouse and keys in each frame, so events are queued and handed
// over one change at a time. However slow a frame is, no click or key is then lost or misplaced.
#include "editor_stub/gui/state.hpp"

using namespace vela;

namespace
{

int to_imgui_button(uint32_t button)
{
    return button == VELA_MOUSE_RIGHT    ? ImGuiMouseButton_Right
           : button == VELA_MOUSE_MIDDLE ? ImGuiMouseButton_Middle
                                         : int(button);
}

uint32_t held_modifiers(const vela_input *input)
{
    // The keys are in the order of the flags, first the left ones and then the right.
    uint32_t modifiers = 0;
    for (int i = 0; i < 8; i++)
        if (vela_key_held(input, vela_key(VELA_KEY_LEFT_CONTROL + i)))
            modifiers |= 1U << (i % 4);
    return modifiers;
}

bool matters(const vela_input_event &event)
{
    return event.kind == VELA_INPUT_MOUSE_BUTTON || event.kind == VELA_INPUT_TEXT ||
           (event.kind == VELA_INPUT_KEY && event.down && event.code < VELA_KEY_LEFT_CONTROL);
}

ImVec2 to_points(const vela_gui &gui, vela_vec2 pixel)
{
    return {floorf(pixel.x / gui.scale), floorf(pixel.y / gui.scale)};
}

// Keys are down for one frame at a time: the desktop repeats them.
void press(vela_gui &gui, vela_input_event event)
{
    ImGuiIO &io = ImGui::GetIO();
    if (event.letter)
        event.code = VELA_KEY_A + uint32_t(event.letter - 'a');
    gui.key = event;
    io.KeysDown[event.code] = true;
    io.KeysDownDuration[event.code] = -1;
}

// Returns the modifiers that go with it.
uint32_t take_event(vela_gui &gui)
{
    ImGuiIO &io = ImGui::GetIO();
    const vela_input_event event = gui.events.front().event;
    if (event.kind == VELA_INPUT_MOUSE_BUTTON) {
        ImVec2 before = io.MousePos;
        io.MousePos = to_points(gui, event.position);
        if (before.x != io.MousePos.x || before.y != io.MousePos.y)
            return event.modifiers; // Widgets must first learn that it is over them.
        io.MouseDown[to_imgui_button(event.code)] = event.down;
        gui.events.pop_front();
        return event.modifiers;
    }
    if (event.kind == VELA_INPUT_KEY) {
        press(gui, event);
        gui.events.pop_front();
    }
    for (; !gui.events.empty() && gui.events.front().event.kind == VELA_INPUT_TEXT;
         gui.events.pop_front())
        io.AddInputCharactersUTF8(gui.events.front().text.c_str());
    return event.modifiers;
}

} // namespace

void vela::map_keys()
{
    static const int keys[ImGuiKey_COUNT] = {
        VELA_KEY_TAB,       VELA_KEY_LEFT,      VELA_KEY_RIGHT, VELA_KEY_UP,    VELA_KEY_DOWN,
        VELA_KEY_PAGE_UP,   VELA_KEY_PAGE_DOWN, VELA_KEY_HOME,  VELA_KEY_END,   VELA_KEY_INSERT,
        VELA_KEY_DELETE,    VELA_KEY_BACKSPACE, VELA_KEY_SPACE, VELA_KEY_ENTER, VELA_KEY_ESCAPE,
        VELA_KEY_PAD_ENTER, VELA_KEY_A,         VELA_KEY_C,     VELA_KEY_V,     VELA_KEY_X,
        VELA_KEY_Y,         VELA_KEY_Z};
    memcpy(ImGui::GetIO().KeyMap, keys, sizeof keys);
}

void vela::feed_input(vela_gui &gui, const vela_input *input)
{
    uint32_t count = 0;
    const vela_input_event *events = vela_input_events(input, &count);
    for (uint32_t i = 0; i < count; i++)
        if (matters(events[i]))
            gui.events.push_back({events[i], events[i].text});

    ImGuiIO &io = ImGui::GetIO();
    io.KeysDown[gui.key.code] = false;
    gui.key = {};
    uint32_t modifiers = held_modifiers(input);
    if (gui.events.empty()) {
        io.MousePos = to_points(gui, vela_mouse_position(input));
        for (uint32_t button = 0; button < VELA_MOUSE_BUTTON_COUNT; button++)
            io.MouseDown[to_imgui_button(button)] =
                vela_mouse_held(input, vela_mouse_button(button));
    } else {
        modifiers = take_event(gui);
        // Or a double click, spread over slow frames, would seem two single ones.
        io.DeltaTime = ImMin(io.DeltaTime, 1.F / 60);
    }
    io.KeyCtrl = modifiers & VELA_MODIFIER_CONTROL;
    io.KeyShift = modifiers & VELA_MODIFIER_SHIFT;
    io.KeyAlt = modifiers & VELA_MODIFIER_ALT;
    io.KeySuper = modifiers & VELA_MODIFIER_SUPER;
    io.MouseWheel = vela_mouse_wheel(input).y;
    io.MouseWheelH = -vela_mouse_wheel(input).x;
}

vela_vec2 vela_gui_mouse()
{
    return {ImGui::GetMousePos().x, ImGui::GetMousePos().y};
}

bool vela_gui_mouse_held(vela_mouse_button button)
{
    return ImGui::IsMouseDown(to_imgui_button(button));
}

bool vela_gui_clicked(vela_mouse_button button)
{
    return ImGui::IsItemClicked(to_imgui_button(button));
}

uint32_t vela_gui_modifiers()
{
    const ImGuiIO &io = ImGui::GetIO();
    return (io.KeyCtrl ? VELA_MODIFIER_CONTROL : 0) | (io.KeyShift ? VELA_MODIFIER_SHIFT : 0) |
           (io.KeyAlt ? VELA_MODIFIER_ALT : 0);
}

float vela_gui_scale()
{
    return current().scale;
}

bool vela_gui_any_active()
{
    return ImGui::IsAnyItemActive();
}

bool vela_gui_shortcut(vela_key key, uint32_t modifiers)
{
    const vela_gui &gui = current();
    bool saves = key == VELA_KEY_S && (modifiers & VELA_MODIFIER_CONTROL) && gui.typing &&
                 gui.context->OpenPopupStack.empty();
    return (!gui.keys_taken || saves) && gui.key.code == uint32_t(key) &&
           gui.key.modifiers == modifiers;
}

bool vela_gui_entered()
{
    return current().key.code == VELA_KEY_ENTER || current().key.code == VELA_KEY_PAD_ENTER;
}

bool vela_gui_escaped()
{
    return current().key.code == VELA_KEY_ESCAPE;
}
