#include "app/input/gamepads.h"

#include <SDL.h>
#include <math.h>
#include <vela/action.h>

_Static_assert((int)VELA_GAMEPAD_START == SDL_CONTROLLER_BUTTON_START &&
                   (int)VELA_GAMEPAD_RIGHT == SDL_CONTROLLER_BUTTON_DPAD_RIGHT,
               "buttons are SDL's");

/* VELA_MAX_GAMEPADS if there is none. NULL finds a free number. */
static uint32_t number_of(const vela_gamepads *gamepads, const SDL_GameController *controller)
{
    uint32_t number = 0;
    while (number < VELA_MAX_GAMEPADS && gamepads->controllers[number] != controller)
        number++;
    return number;
}

/* These events name no window, so every app watches for them, whichever one polls. */
static int watch(void *user, SDL_Event *event)
{
    vela_gamepads *gamepads = user;
    if (event->type == SDL_CONTROLLERBUTTONDOWN || event->type == SDL_CONTROLLERBUTTONUP) {
        SDL_GameController *controller = SDL_GameControllerFromInstanceID(event->cbutton.which);
        if (controller)
            vela_input_inject_gamepad_button(gamepads->input, number_of(gamepads, controller),
                                             event->cbutton.button,
                                             event->cbutton.state == SDL_PRESSED);
    } else if (event->type == SDL_JOYDEVICEADDED || event->type == SDL_JOYDEVICEREMOVED) {
        gamepads->devices_changed = true;
    }
    return 0;
}

void vela_gamepads_open(vela_gamepads *gamepads, vela_input *input, const vela_logger *logger)
{
    if (SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER) != 0) {
        vela_log(logger, VELA_LOG_WARNING, "gamepads are off: %s", SDL_GetError());
        return;
    }
    *gamepads = (vela_gamepads){input, .devices_changed = true};
    SDL_AddEventWatch(watch, gamepads);
}

void vela_gamepads_close(vela_gamepads *gamepads)
{
    if (!gamepads->input)
        return;
    SDL_DelEventWatch(watch, gamepads);
    for (uint32_t number = 0; number < VELA_MAX_GAMEPADS; number++)
        SDL_GameControllerClose(gamepads->controllers[number]);
    SDL_QuitSubSystem(SDL_INIT_GAMECONTROLLER);
}

static void follow_devices(vela_gamepads *gamepads)
{
    for (uint32_t number = 0; number < VELA_MAX_GAMEPADS; number++) {
        SDL_GameController *controller = gamepads->controllers[number];
        if (controller && !SDL_GameControllerGetAttached(controller)) {
            SDL_GameControllerClose(controller);
            gamepads->controllers[number] = NULL;
            vela_input_inject_gamepad(gamepads->input, number, false);
        }
    }
    for (int index = 0; index < SDL_NumJoysticks(); index++) {
        /* Opening counts references, and gives the same pointer for the same device. */
        SDL_GameController *controller =
            SDL_IsGameController(index) ? SDL_GameControllerOpen(index) : NULL;
        uint32_t vacant = number_of(gamepads, NULL);
        if (vacant < VELA_MAX_GAMEPADS && number_of(gamepads, controller) == VELA_MAX_GAMEPADS)
            gamepads->controllers[vacant] = controller;
        else
            SDL_GameControllerClose(controller);
    }
}

static float axis(SDL_GameController *controller, int which)
{
    return (float)SDL_GameControllerGetAxis(controller, which) / SDL_JOYSTICK_AXIS_MAX;
}

void vela_gamepads_poll(vela_gamepads *gamepads)
{
    if (gamepads->devices_changed) {
        gamepads->devices_changed = false;
        follow_devices(gamepads);
    }
    for (uint32_t number = 0; number < VELA_MAX_GAMEPADS; number++) {
        SDL_GameController *controller = gamepads->controllers[number];
        for (int side = 0; controller && side < VELA_SIDE_COUNT; side++) {
            vela_vec2 tilt = {axis(controller, SDL_CONTROLLER_AXIS_LEFTX + 2 * side),
                              axis(controller, SDL_CONTROLLER_AXIS_LEFTY + 2 * side)};
            vela_input_inject_stick(gamepads->input, number, side, tilt);
            vela_input_inject_trigger(gamepads->input, number, side,
                                      axis(controller, SDL_CONTROLLER_AXIS_TRIGGERLEFT + side));
        }
    }
}

/* From zero to `most`, in the steps that SDL counts in. */
static Uint16 to_steps(float amount, float most, float steps)
{
    return (Uint16)(fminf(fmaxf(amount, 0), most) * steps);
}

void vela_gamepads_rumble(vela_gamepads *gamepads, uint32_t gamepad, float low, float high,
                          float seconds)
{
    Uint16 milliseconds = to_steps(seconds, 60, 1000);
    float strongest = milliseconds ? 1 : 0; /* To SDL, no time means for ever. */
    for (uint32_t number = 0; number < VELA_MAX_GAMEPADS; number++)
        if (gamepads->controllers[number] && (gamepad == number || gamepad == VELA_ANY_GAMEPAD))
            SDL_GameControllerRumble(gamepads->controllers[number],
                                     to_steps(low, strongest, UINT16_MAX),
                                     to_steps(high, strongest, UINT16_MAX), milliseconds);
}
