/* xformOps. Points are rows here, as in USD: a * b applies a first. */
#include "assets/usd/compose/stage/stage.h"

static const vela_usd_matrix identity = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};
static const char op_prefix[] = "xformOp:", invert_prefix[] = "!invert!";

static inline void multiply(const vela_usd_matrix *a, const vela_usd_matrix *b,
                            vela_usd_matrix *product)
{
    vela_usd_matrix result;
    for (int row = 0; row < 4; row++)
        for (int column = 0; column < 4; column++)
            result.m[row][column] = a->m[row][0] * b->m[0][column] +
                                    a->m[row][1] * b->m[1][column] +
                                    a->m[row][2] * b->m[2][column] + a->m[row][3] * b->m[3][column];
    *product = result;
}

/* Gauss-Jordan. What has no inverse gives the identity. */
static vela_usd_matrix invert(vela_usd_matrix matrix)
{
    vela_usd_matrix inverse = identity;
    bool is_used[4] = {0};
    int pivots[4];
    for (int column = 0; column < 4; column++) {
        int pivot = -1;
        for (int row = 0; row < 4; row++)
            if (!is_used[row] &&
                (pivot < 0 || fabs(matrix.m[row][column]) > fabs(matrix.m[pivot][column])))
                pivot = row;
        if (pivot < 0 || matrix.m[pivot][column] == 0)
            return identity;
        is_used[pivots[column] = pivot] = true;
        for (int row = 0; row < 4; row++) {
            double factor = matrix.m[row][column] / matrix.m[pivot][column];
            for (int i = 0; row != pivot && i < 4; i++) {
                matrix.m[row][i] -= factor * matrix.m[pivot][i];
                inverse.m[row][i] -= factor * inverse.m[pivot][i];
            }
        }
    }
    vela_usd_matrix result;
    for (int row = 0; row < 4; row++)
        for (int i = 0; i < 4; i++)
            result.m[row][i] = inverse.m[pivots[row]][i] / matrix.m[pivots[row]][row];
    return result;
}

/* Applies a turn about an axis before all that `matrix` does. */
static void turn_first(vela_usd_matrix *matrix, int axis, double degrees)
{
    double sine = sin(degrees * (M_PI / 180)), cosine = cos(degrees * (M_PI / 180));
    double *first = matrix->m[(axis + 1) % 3], *second = matrix->m[(axis + 2) % 3];
    for (int i = 0; i < 4; i++) {
        double turned = cosine * first[i] + sine * second[i];
        second[i] = cosine * second[i] - sine * first[i];
        first[i] = turned;
    }
}

/* OpenUSD takes the angle from w alone, so a quaternion that is too long is not just normalized. */
static void orient(const double *quaternion, vela_usd_matrix *matrix)
{
    double w = fmax(-1, fmin(quaternion[0], 1));
    double length = sqrt(quaternion[1] * quaternion[1] + quaternion[2] * quaternion[2] +
                         quaternion[3] * quaternion[3]);
    if (!(length > 1e-10))
        return;
    double v[3];
    for (int axis = 0; axis < 3; axis++)
        v[axis] = quaternion[axis + 1] * sqrt(1 - w * w) / length;
    for (int a = 0; a < 3; a++) {
        int b = (a + 1) % 3, c = (a + 2) % 3;
        matrix->m[a][a] = 1 - 2 * (v[b] * v[b] + v[c] * v[c]);
        matrix->m[a][b] = 2 * (v[a] * v[b] + v[c] * w);
        matrix->m[b][a] = 2 * (v[a] * v[b] - v[c] * w);
    }
}

/* If `*text` starts with `word`, steps over it. */
static bool skip_word(const char **text, const char *word)
{
    size_t length = strlen(word);
    bool starts = strncmp(*text, word, length) == 0;
    *text += starts ? length : 0;
    return starts;
}

/* An op that is unknown, or whose value does not suit it, does nothing. */
static vela_usd_matrix op_matrix(const char *kind, const double *numbers, int count)
{
    vela_usd_matrix matrix = identity;
    bool translates = skip_word(&kind, "translate");
    bool scales = !translates && skip_word(&kind, "scale");
    if (translates || scales || skip_word(&kind, "rotate")) {
        int named = (int)strspn(kind, "XYZ");
        bool rotates = !translates && !scales;
        bool suits = named == 1 ? count == 1 : count == 3 && named == (rotates ? 3 : 0);
        for (int i = count; suits && (!kind[named] || kind[named] == ':') && i--;) {
            int axis = named ? kind[i] - 'X' : i;
            double number = numbers[count == 1 ? 0 : axis];
            if (rotates)
                turn_first(&matrix, axis, number);
            else
                matrix.m[translates ? 3 : axis][axis] = number;
        }
    } else if (count == 4 && skip_word(&kind, "orient")) {
        orient(numbers, &matrix);
    } else if (count == 16 && skip_word(&kind, "transform")) {
        memcpy(matrix.m, numbers, sizeof matrix.m);
    }
    return matrix;
}

static bool undoes(const char *op, const char *other)
{
    return skip_word(&op, invert_prefix) && strcmp(op, other) == 0;
}

static void apply_op(const vela_stage *stage, const vela_form *form, const char *op, double time,
                     vela_prim_transform *transform)
{
    bool is_inverse = skip_word(&op, invert_prefix);
    vela_usd_token name = is_inverse ? vela_stage_token(stage, op) : vela_usd_token_of(op);
    if (!skip_word(&op, op_prefix))
        return;
    vela_blend blend = vela_form_sample(form, name, time);
    transform->is_animated |= blend.is_animated;
    if (!blend.value.type || blend.value.is_array)
        return;
    double room[16], numbers[16];
    vela_usd_value value = vela_blend_value(&blend, room);
    const vela_usd_type_info *type = vela_usd_type_describe(value.type);
    if (type->scalar != VELA_USD_HALF && type->scalar != VELA_USD_FLOAT &&
        type->scalar != VELA_USD_DOUBLE)
        return;
    for (int i = 0; i < type->components; i++)
        numbers[i] = type->scalar == VELA_USD_DOUBLE ? value.doubles[i] : value.floats[i];
    vela_usd_matrix matrix = op_matrix(op, numbers, type->components);
    if (is_inverse)
        matrix = invert(matrix);
    multiply(&matrix, &transform->matrix, &transform->matrix);
}

static vela_prim_transform form_transform(const vela_stage *stage, const vela_form *form,
                                          double time)
{
    vela_prim_transform transform = {identity};
    if (!form->is_xformable)
        return transform;
    vela_usd_value order = vela_form_sample(form, stage->op_order, VELA_DEFAULT_TIME).value;
    for (uint32_t i = 0; order.type == VELA_USD_TOKEN && i < order.count; i++) {
        const char *op = order.texts[i], *next = i + 1 < order.count ? order.texts[i + 1] : "";
        if (*op == '!' && strcmp(op, "!resetXformStack!") == 0)
            transform = (vela_prim_transform){identity, true};
        else if ((*op == '!' && undoes(op, next)) || (*next == '!' && undoes(next, op)))
            i++;
        else
            apply_op(stage, form, op, time, &transform);
    }
    return transform;
}

static inline void place(const vela_prim_transform *local, const vela_usd_matrix *parent,
                         vela_usd_matrix *world)
{
    if (local->ignores_parent)
        *world = local->matrix;
    else
        multiply(&local->matrix, parent, world);
}

vela_prim_transform vela_prim_local(const vela_stage *stage, vela_prim prim, double time)
{
    return form_transform(stage, vela_stage_form(stage, prim), time);
}

vela_usd_matrix vela_prim_world(const vela_stage *stage, vela_prim prim, double time)
{
    if (!vela_stage_index(stage, prim))
        return identity;
    vela_usd_matrix world = vela_prim_world(stage, vela_prim_parent(stage, prim), time);
    vela_prim_transform local = vela_prim_local(stage, prim, time);
    place(&local, &world, &world);
    return world;
}

typedef struct known_transform {
    vela_prim_transform transform;
    bool is_known;
} known_transform;

typedef struct tour {
    const vela_stage *stage;
    double time;
    vela_stage_visit_function *visit;
    void *user;
    known_transform *shared; /* By a form's number. */
} tour;

static void visit_children(const tour *walk, uint32_t parent, const vela_usd_matrix *above)
{
    const vela_prim_record *records = walk->stage->records.items;
    for (uint32_t index = records[parent].first_child; index; index = records[index].next_sibling) {
        const vela_prim_record *record = &records[index];
        if (!(record->standing & VELA_PRIM_IS_PRESENT))
            continue;
        known_transform *local = &walk->shared[record->form->shared_number];
        if (!local->is_known)
            *local = (known_transform){form_transform(walk->stage, record->form, walk->time),
                                       record->form->shared_number != 0};
        vela_usd_matrix world;
        place(&local->transform, above, &world);
        walk->visit(walk->user, vela_stage_handle(walk->stage, index), &world);
        if (record->first_child)
            visit_children(walk, index, &world);
    }
}

bool vela_stage_visit(const vela_stage *stage, vela_prim top, double time,
                      vela_stage_visit_function *visit, void *user, vela_error *error)
{
    uint32_t index = vela_stage_require(stage, top, error);
    if (!index)
        return false;
    tour walk = {stage, time, visit, user,
                 vela_allocate_zeroed(&stage->allocator, stage->composer->shared_form_count + 1,
                                      sizeof(known_transform))};
    if (!walk.shared)
        return vela_fail_memory(error);
    vela_usd_matrix world = vela_prim_world(stage, top, time);
    visit_children(&walk, index, &world);
    vela_free(&stage->allocator, walk.shared);
    return true;
}
