// What the parts of the shim share.
#ifndef VELA_EDITOR_GUI_STATE_HPP
#define VELA_EDITOR_GUI_STATE_HPP

#include <deque>
#include <imgui.h>
#include <imgui_internal.h>
#include <string>

#include "editor_stub/gui/gui.h"

namespace vela
{

constexpr float FONT_SIZE = 15; // From the top of a line to its bottom, as ImGui counts.

struct system_font {
    vela_asset asset;
    bool is_sought;
};

struct queued_event {
    vela_input_event event;
    std::string text;
};

} // namespace vela

struct vela_gui {
    vela_app *app;
    ImGuiContext *context;
    vela_canvas *canvas;
    vela_asset atlas;
    vela::system_font system_fonts[2];
    float scale;

    std::deque<vela::queued_event> events;
    vela_input_event key; // That went down in this frame; its code is zero if none did.
    bool keys_taken, typing;

    std::string label, typed, dropped;
    ImGuiID typed_in;

    vela_gui_observer *observer;
    void *observer_user;
};

namespace vela
{

inline vela_gui &current()
{
    return *static_cast<vela_gui *>(ImGui::GetIO().UserData);
}

inline ImVec2 to_imgui(vela_vec2 v)
{
    return {v.x, v.y};
}

inline ImU32 to_imgui(uint32_t color)
{
    return __builtin_bswap32(color);
}

void add_ideographs(ImFont &font, float scale);
// For the corners of a rectangle whose texture coordinates are negative.
void draw_ideograph(vela_gui &gui, const ImDrawVert &first, const ImDrawVert &last,
                    vela_vec4 color);
void map_keys();
void feed_input(vela_gui &gui, const vela_input *input);
void replay(vela_gui &gui, const ImDrawData &data);

} // namespace vela

#endif
