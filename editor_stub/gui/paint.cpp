// Puts ImGui's triangles on a canvas, with the panels' own strokes among them.
#include "editor_stub/gui/state.hpp"

using namespace vela;

namespace
{

constexpr float EMS_PER_LINE = 0.86F; // Of the built-in font.
constexpr int WIRE_PIECES = 14;

// A command with a callback stands for the next stroke of its list.
void add(const stroke &added)
{
    std::vector<stroke> &strokes = current().strokes;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): ImGui only carries it.
    void *position = reinterpret_cast<void *>(strokes.size());
    ImGui::GetWindowDrawList()->AddCallback([](const ImDrawList *, const ImDrawCmd *) {}, position);
    strokes.push_back(added);
}

vela_text_style text_style(float size, uint32_t color)
{
    return {{}, (size > 0 ? size : FONT_SIZE) * EMS_PER_LINE, vela_rgba(color)};
}

void draw_stroke(const vela_gui &gui, const stroke &s)
{
    if (s.kind == stroke::LINE) {
        vela_draw_line(gui.canvas, {s.rect.x, s.rect.y}, {s.rect.width, s.rect.height}, s.width,
                       vela_rgba(s.color));
    } else if (s.kind == stroke::BOX) {
        vela_canvas_box box = {s.rect, {}, {s.radius, s.radius, s.radius, s.radius}, s.width};
        (s.width > 0 ? box.border_color : box.color) = vela_rgba(s.color);
        vela_draw_box(gui.canvas, &box);
    } else if (s.kind == stroke::TEXT) {
        vela_text_style style = text_style(s.width, s.color);
        vela_draw_text(gui.canvas, {s.rect.x, s.rect.y}, &style, &gui.stroke_text[s.text]);
    } else {
        vela_canvas_sprite sprite = {{s.texture}, s.rect};
        vela_draw_sprite(gui.canvas, &sprite);
    }
}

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

void draw_triangles(const vela_gui &gui, const ImDrawList &list, const ImDrawCmd &command)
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
        if (whole)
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
            if (command.UserCallback)
                draw_stroke(gui, gui.strokes[reinterpret_cast<size_t>(command.UserCallbackData)]);
            else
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

void vela_gui_paint_line(vela_vec2 from, vela_vec2 to, float width, uint32_t color)
{
    add({stroke::LINE, {from.x, from.y, to.x, to.y}, color, width});
}

void vela_gui_paint_wire(vela_vec2 from, vela_vec2 to, float width, uint32_t color)
{
    float reach = fabsf(to.x - from.x) / 2;
    vela_vec2 last = from;
    for (int i = 1; i <= WIRE_PIECES; i++) {
        ImVec2 next = ImBezierCubicCalc(to_imgui(from), {from.x + reach, from.y},
                                        {to.x - reach, to.y}, to_imgui(to), float(i) / WIRE_PIECES);
        vela_gui_paint_line(last, {next.x, next.y}, width, color);
        last = {next.x, next.y};
    }
}

void vela_gui_paint_box(vela_rect rect, float radius, uint32_t color)
{
    add({stroke::BOX, rect, color, 0, radius});
}

void vela_gui_paint_frame(vela_rect rect, float radius, float width, uint32_t color)
{
    add({stroke::BOX, rect, color, width, radius});
}

void vela_gui_paint_circle(vela_vec2 middle, float radius, uint32_t color)
{
    vela_gui_paint_line(middle, middle, 2 * radius, color);
}

void vela_gui_paint_triangle(vela_vec2 a, vela_vec2 b, vela_vec2 c, uint32_t color)
{
    ImGui::GetWindowDrawList()->AddTriangleFilled(to_imgui(a), to_imgui(b), to_imgui(c),
                                                  to_imgui(color));
}

void vela_gui_paint_text(vela_vec2 corner, float size, uint32_t color, const char *text)
{
    std::string &texts = current().stroke_text;
    add({stroke::TEXT, {corner.x, corner.y}, color, size, 0, texts.size()});
    texts.append(text).push_back(0);
}

float vela_gui_text_width(float size, const char *text)
{
    vela_text_style style = text_style(size, 0);
    return vela_measure_text(current().canvas, &style, text).width;
}

void vela_gui_paint_image(vela_rect rect, vela_asset texture)
{
    add({stroke::IMAGE, rect, 0, 0, 0, 0, texture});
}
