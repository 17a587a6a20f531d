// Chinese, Japanese and Korean. ImGui's atlas must hold every glyph ahead of time, and these are
// 40,000. So it is only told their width, with the character in place of a texture coordinate, and
// the canvas draws each from a font of the system's, which is loaded when one first shows.
#include "editor_stub/gui/state.hpp"

#include <fontconfig/fontconfig.h>

using namespace vela;

namespace
{

constexpr float EM = 13;

vela_asset load_font_with(vela_assets *assets, FcChar32 character)
{
    FcConfig *config = FcInitLoadConfigAndFonts();
    FcCharSet *characters = FcCharSetCreate();
    FcCharSetAddChar(characters, character);
    FcPattern *wanted = FcPatternBuild(nullptr, FC_CHARSET, FcTypeCharSet, characters, FC_OUTLINE,
                                       FcTypeBool, FcTrue, nullptr);
    FcConfigSubstitute(config, wanted, FcMatchPattern);
    FcDefaultSubstitute(wanted);
    FcResult result = FcResultNoMatch;
    FcPattern *found = FcFontMatch(config, wanted, &result);
    FcChar8 *file = nullptr;
    vela_asset font = {};
    if (found && FcPatternGetString(found, FC_FILE, 0, &file) == FcResultMatch)
        font = vela_asset_load_file(assets, reinterpret_cast<const char *>(file), nullptr);
    FcPatternDestroy(found);
    FcPatternDestroy(wanted);
    FcCharSetDestroy(characters);
    FcConfigDestroy(config);
    return font;
}

vela_asset font_for(vela_gui &gui, uint32_t code)
{
    bool is_korean = code >= 0xac00 && code <= 0xd7a3;
    system_font &font = gui.system_fonts[is_korean];
    if (!font.is_sought)
        font = {load_font_with(vela_app_assets(gui.app), is_korean ? 0xac00 : 0x4e2d), true};
    return font.asset;
}

} // namespace

void vela::add_ideographs(ImFont &font, float scale)
{
    static const ImWchar ranges[][2] = {
        {0x2e80, 0x9fff}, {0xac00, 0xd7a3}, {0xf900, 0xfaff}, {0xff01, 0xff60}};
    for (const auto &range : ranges)
        for (ImWchar code = range[0]; code <= range[1]; code++)
            font.AddGlyph(nullptr, code, 0, 0, EM * scale, FONT_SIZE * scale, -float(code), 0,
                          -float(code), 0, EM * scale);
    font.BuildLookupTable();
}

void vela::draw_ideograph(vela_gui &gui, const ImDrawVert &first, const ImDrawVert &last,
                          vela_vec4 color)
{
    if (last.pos.x - first.pos.x < EM - 1) // ImGui has cut it.
        return;
    auto code = uint32_t(-first.uv.x);
    char text[5];
    vela_text_style style = {font_for(gui, code), EM, color};
    style.line_height = FONT_SIZE;
    vela_draw_text(gui.canvas, {first.pos.x, first.pos.y}, &style, ImTextCharToUtf8(text, code));
}

vela_asset vela_gui_font(const char *text)
{
    for (unsigned code = 0; *text;) {
        text += ImTextCharFromUtf8(&code, text, nullptr);
        if (code >= 0x2e80 && code <= 0xff60)
            return font_for(current(), code);
    }
    return {};
}
