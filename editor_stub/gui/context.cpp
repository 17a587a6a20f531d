// An ImGui context's life and frames.
#include "editor_stub/gui/state.hpp"

#include <new>

using namespace vela;

namespace
{

void set_style()
{
    ImGuiStyle &style = ImGui::GetStyle();
    // The canvas's triangles have one colour each, and so no soft edges.
    style.AntiAliasedFill = style.AntiAliasedLines = false;
    style.WindowBorderSize = style.ScrollbarRounding = style.TabRounding = 0;
    style.WindowMinSize = {1, 1};
    style.WindowPadding = {6, 6};
    style.ItemSpacing = {5, 4};
    style.ScrollbarSize = 11;
    style.DisabledAlpha = 0.35F;
    const struct {
        uint32_t color;
        std::initializer_list<ImGuiCol> uses;
    } palette[] = {
        {VELA_GUI_TEXT, {ImGuiCol_Text}},
        {VELA_GUI_DIM, {ImGuiCol_TextDisabled}},
        {VELA_GUI_ACCENT, {ImGuiCol_CheckMark, ImGuiCol_DragDropTarget}},
        {0x24272effU, {ImGuiCol_WindowBg}},
        {0x2b2f37ffU, {ImGuiCol_PopupBg}},
        {0x181a1fffU, {ImGuiCol_FrameBg, ImGuiCol_MenuBarBg, ImGuiCol_TitleBg}},
        {0x383d48ffU, {ImGuiCol_Button, ImGuiCol_FrameBgHovered, ImGuiCol_Separator}},
        {0x465062ffU, {ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered, ImGuiCol_FrameBgActive}},
        {0x2f5a94ffU,
         {ImGuiCol_Header, ImGuiCol_HeaderActive, ImGuiCol_ButtonActive, ImGuiCol_TitleBgActive,
          ImGuiCol_PlotHistogram}},
        {0x000000b0U, {ImGuiCol_ModalWindowDimBg}},
    };
    for (const auto &entry : palette)
        for (ImGuiCol use : entry.uses)
            style.Colors[use] = ImGui::ColorConvertU32ToFloat4(to_imgui(entry.color));
}

void connect_app()
{
    ImGuiIO &io = ImGui::GetIO();
    io.IniFilename = io.LogFilename = nullptr;
    io.ConfigDragClickToInputText = io.ConfigWindowsMoveFromTitleBarOnly = true;
    io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
    io.GetClipboardTextFn = [](void *) { return vela_app_clipboard(current().app, nullptr); };
    io.SetClipboardTextFn = [](void *, const char *text) {
        vela_app_set_clipboard(current().app, text, nullptr);
    };
    map_keys();
}

bool build_font(vela_gui &gui, float scale, vela_error *error)
{
    // Latin, Greek and Cyrillic; Latin's additions; punctuation; arrows; the replacement character.
    static const ImWchar ranges[] = {0x20,   0x52f,  0x1e00, 0x1eff, 0x2000, 0x206f,
                                     0x2190, 0x21bb, 0xfffd, 0xfffd, 0};
    ImGuiIO &io = ImGui::GetIO();
    ImFontConfig config;
    config.FontDataOwnedByAtlas = false;
    config.OversampleH = 1;
    config.PixelSnapH = true;
    size_t size = 0;
    void *font = const_cast<void *>(vela_default_font(&size));
    io.Fonts->Clear();
    io.Fonts->AddFontFromMemoryTTF(font, int(size), FONT_SIZE * scale, &config, ranges);
    io.FontGlobalScale = 1 / scale;

    unsigned char *pixels = nullptr;
    int width = 0, height = 0;
    io.Fonts->GetTexDataAsRGBA32(&pixels, &width, &height);
    add_ideographs(*io.Fonts->Fonts[0], scale);
    // Blending is linear, which alone would make light text bold.
    for (int i = 3; i < 4 * width * height; i += 4)
        pixels[i] = uint8_t(255 * powf(float(pixels[i]) / 255, 1.5F));
    vela_texture texture = {uint32_t(width), uint32_t(height), VELA_PIXELS_RGBA8, pixels};
    vela_assets *assets = vela_app_assets(gui.app);
    vela_asset atlas = vela_texture_create(assets, &texture, error);
    io.Fonts->ClearTexData();
    if (!atlas.id)
        return false;
    vela_asset_release(assets, gui.atlas, nullptr);
    gui.atlas = atlas;
    gui.scale = scale;
    return true;
}

} // namespace

vela_gui *vela_gui_create(vela_app *app, vela_error *error)
{
    auto *gui = new (std::nothrow) vela_gui{app};
    if (!gui) {
        vela_error_set(error, VELA_ERROR_MEMORY, "out of memory");
        return nullptr;
    }
    gui->context = ImGui::CreateContext();
    ImGui::SetCurrentContext(gui->context);
    ImGui::GetIO().UserData = gui;
    connect_app();
    set_style();
    vela_canvas_desc desc = {true, INT32_MAX};
    desc.is_tool = true;
    gui->canvas = vela_canvas_create(vela_app_renderer(app), &desc, error);
    if (gui->canvas && build_font(*gui, 1, error))
        return gui;
    vela_gui_destroy(gui);
    return nullptr;
}

void vela_gui_destroy(vela_gui *gui)
{
    if (!gui)
        return;
    vela_app_renderer(gui->app); // Makes its context current.
    vela_canvas_destroy(gui->canvas);
    vela_asset_release(vela_app_assets(gui->app), gui->atlas, nullptr);
    for (const system_font &font : gui->system_fonts)
        vela_asset_release(vela_app_assets(gui->app), font.asset, nullptr);
    ImGui::DestroyContext(gui->context);
    delete gui;
}

bool vela_gui_begin(vela_gui *gui, const vela_frame *frame, vela_vec2 *size, vela_error *error)
{
    ImGui::SetCurrentContext(gui->context);
    ImGuiIO &io = ImGui::GetIO();
    float scale = vela_app_view(gui->app)->pixel_scale;
    if (scale > 0 && scale != gui->scale && !build_font(*gui, scale, error))
        return false;
    io.DisplaySize = {float(frame->width) / gui->scale, float(frame->height) / gui->scale};
    io.DeltaTime = ImMax(frame->real_dt, 1e-4F);
    gui->keys_taken = gui->context->ActiveId || !gui->context->OpenPopupStack.empty();
    feed_input(*gui, frame->input);
    ImGui::NewFrame();
    *size = {io.DisplaySize.x, io.DisplaySize.y};
    return true;
}

void vela_gui_hide(vela_gui *gui)
{
    vela_canvas_clear(gui->canvas);
    if (gui->typing)
        vela_app_stop_text_input(gui->app);
    gui->typing = false;
}

void vela_gui_end(vela_gui *gui)
{
    ImGui::Render();
    replay(*gui, *ImGui::GetDrawData());
    bool typing = gui->context->WantTextInputNextFrame == 1;
    ImVec2 caret = gui->context->PlatformImePos;
    if (typing && !gui->typing)
        vela_app_start_text_input(gui->app, {caret.x * gui->scale, caret.y * gui->scale},
                                  FONT_SIZE * gui->scale);
    else if (gui->typing && !typing)
        vela_app_stop_text_input(gui->app);
    gui->typing = typing;
}

bool vela_gui_has_mouse(const vela_gui *gui)
{
    return gui->context->IO.WantCaptureMouse;
}

bool vela_gui_has_keyboard(const vela_gui *gui)
{
    return gui->typing;
}

void vela_gui_observe(vela_gui *gui, vela_gui_observer *observer, void *user)
{
    gui->observer = observer;
    gui->observer_user = user;
}
