// Puts ImGui's triangles on a canvas.
#include "editor_stub/gui/state.hpp"

using namespace vela;

namespace
{

// ImGui writes a rectangle or a character as corners 0 1 2 0 2 3, clockwise from the top left.
bool is_rectangle(const ImDrawVert *vertices, const ImDrawIdx *at)
{
    ImVec2 a = vertices[at[0]].pos, b = vertices[at[1]].pos, c = vertices[at[2]].pos;
    ImVec2 d = vertices[at[5]].pos;
    return at[3] == at[0] && at[4] == at[2] && a.y == b.y && b.x == c.x && c.y == d.y &&
           d.x == a.x && a.x < c.x && a.y < c.y;
}

void draw_rectangle(const vela_gui &gui, const ImDrawVert &a, const ImDrawVert &c, vela_vec4 color)
{
    vela_rect rect = {a.pos.x, a.pos.y, c.pos.x - a.pos.x, c.pos.y - a.pos.y};
    if (a.uv.x == c.uv.x) {
        vela_draw_rect(gui.canvas, rect, color);
        return;
    }
    const ImFontAtlas &atlas = *ImGui::GetIO().Fonts;
    auto width = float(atlas.TexWidth), height = float(atlas.TexHeight);
    vela_rect region = {a.uv.x * width, a.uv.y * height, (c.uv.x - a.uv.x) * width,
                        (c.uv.y - a.uv.y) * height};
    vela_canvas_sprite sprite = {{gui.atlas, 0, region}, rect, color};
    vela_draw_sprite(gui.canvas, &sprite);
}

void draw_triangles(vela_gui &gui, const ImDrawList &list, const ImDrawCmd &command)
{
    const ImDrawVert *vertices = list.VtxBuffer.Data + command.VtxOffset;
    const ImDrawIdx *at = list.IdxBuffer.Data + command.IdxOffset, *end = at + command.ElemCount;
    ImU32 code = 0;
    vela_vec4 color = {};
    while (at < end) {
        const ImDrawVert &a = vertices[at[0]], &b = vertices[at[1]], &c = vertices[at[2]];
        if (a.col != code)
            color = vela_rgba(to_imgui(code = a.col));
        bool whole = end - at >= 6 && is_rectangle(vertices, at);
        if (whole && a.uv.x < 0)
            draw_ideograph(gui, a, c, color);
        else if (whole)
            draw_rectangle(gui, a, c, color);
        else
            vela_draw_triangle(gui.canvas, {a.pos.x, a.pos.y}, {b.pos.x, b.pos.y},
                               {c.pos.x, c.pos.y}, color);
        at += whole ? 6 : 3;
    }
}

} // namespace

void vela::replay(vela_gui &gui, const ImDrawData &data)
{
    vela_canvas_clear(gui.canvas);
    for (int i = 0; i < data.CmdListsCount; i++) {
        for (const ImDrawCmd &command : data.CmdLists[i]->CmdBuffer) {
            ImVec4 clip = command.ClipRect;
            vela_canvas_group group = {};
            group.clipped = true;
            group.clip = {clip.x, clip.y, clip.z - clip.x, clip.w - clip.y};
            vela_canvas_push(gui.canvas, &group);
            if (command.UserCallback) // It is no ImDrawCallback: see vela_gui_paint_with.
                reinterpret_cast<void (*)(void *, vela_canvas *)>(reinterpret_cast<void *>(
                    command.UserCallback))(command.UserCallbackData, gui.canvas);
            draw_triangles(gui, *data.CmdLists[i], command);
            vela_canvas_pop(gui.canvas);
        }
    }
}

void vela_gui_push_clip(vela_rect rect)
{
    ImGui::PushClipRect({rect.x, rect.y}, {rect.x + rect.width, rect.y + rect.height}, true);
}

void vela_gui_pop_clip()
{
    ImGui::PopClipRect();
}

void vela_gui_paint_box(vela_rect rect, uint32_t color)
{
    ImGui::GetWindowDrawList()->AddRectFilled(
        {rect.x, rect.y}, {rect.x + rect.width, rect.y + rect.height}, to_imgui(color));
}

void vela_gui_paint_triangle(vela_vec2 a, vela_vec2 b, vela_vec2 c, uint32_t color)
{
    ImGui::GetWindowDrawList()->AddTriangleFilled(to_imgui(a), to_imgui(b), to_imgui(c),
                                                  to_imgui(color));
}

void vela_gui_paint_with(void (*paint)(void *user, vela_canvas *canvas), void *user)
{
    ImGui::GetWindowDrawList()->AddCallback(
        reinterpret_cast<ImDrawCallback>(reinterpret_cast<void *>(paint)), user);
}

void vela_gui_announce(vela_rect rect, const char *format, ...)
{
    const vela_gui &gui = current();
    if (!gui.observer)
        return;
    char label[256];
    va_list arguments;
    va_start(arguments, format);
    ImFormatStringV(label, sizeof label, format, arguments);
    va_end(arguments);
    gui.observer(gui.observer_user, label, rect);
}
