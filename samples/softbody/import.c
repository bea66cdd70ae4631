// Reads a mesh through assimp.
#include "mesh.h"
#include "util.h"

#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/time.h>
#include <unistd.h>

enum {
    MOST_MIB = 256,
    MOST_TRIANGLES = 4000000
};

struct box {
    double low[3], high[3];
};

// In doubles, as the products of very large or very small floats are not floats.
static bool has_area(const struct aiMesh *part, const struct aiFace *face, double corners[3][3])
{
    if (face->mNumIndices != 3)
        return false;
    double u[3], v[3];
    for (int i = 0; i < 3; i++) {
        struct aiVector3D corner = part->mVertices[face->mIndices[i]];
        corners[i][0] = corner.x;
        corners[i][1] = corner.y;
        corners[i][2] = corner.z;
    }
    for (int axis = 0; axis < 3; axis++) {
        u[axis] = corners[1][axis] - corners[0][axis];
        v[axis] = corners[2][axis] - corners[0][axis];
    }
    return u[0] * v[1] != u[1] * v[0] || u[1] * v[2] != u[2] * v[1] || u[2] * v[0] != u[0] * v[2];
}

// Stray points, lines and faces without area have no say in the body's size.
static struct box measure(const char *path, const struct aiScene *scene)
{
    struct box box = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    size_t triangles = 0;
    for (unsigned m = 0; m < scene->mNumMeshes; m++) {
        for (unsigned f = 0; f < scene->mMeshes[m]->mNumFaces; f++) {
            double corners[3][3];
            if (!has_area(scene->mMeshes[m], &scene->mMeshes[m]->mFaces[f], corners))
                continue;
            triangles++;
            for (int i = 0; i < 9; i++) {
                double value = corners[i / 3][i % 3];
                if (!isfinite(value))
                    die("%s has a vertex that is not a finite number", path);
                box.low[i % 3] = fmin(box.low[i % 3], value);
                box.high[i % 3] = fmax(box.high[i % 3], value);
            }
        }
    }
    if (triangles == 0)
        die("%s has no faces with any area", path);
    if (triangles > MOST_TRIANGLES)
        die("%s is too large: %zu triangles, and the limit is %d", path, triangles, MOST_TRIANGLES);
    return box;
}

static float fit(float value, const struct box *box, int axis)
{
    double side = 0;
    for (int i = 0; i < 3; i++)
        side = fmax(side, box->high[i] - box->low[i]);
    double inside = fmin(fmax(value, box->low[axis]), box->high[axis]);
    return (float)((inside - (box->low[axis] + box->high[axis]) / 2) / side);
}

static void fit_part(struct aiMesh *part, const struct box *box)
{
    // A face without area is shrunk to a point, or moving its corners might give it some.
    for (struct aiFace *face = part->mFaces; face < part->mFaces + part->mNumFaces; face++) {
        double corners[3][3];
        if (face->mNumIndices == 3 && !has_area(part, face, corners))
            for (int i = 0; i < 3; i++)
                part->mVertices[face->mIndices[i]] = part->mVertices[face->mIndices[0]];
    }
    for (struct aiVector3D *v = part->mVertices; v < part->mVertices + part->mNumVertices; v++)
        *v = (struct aiVector3D){fit(v->x, box, 0), fit(v->y, box, 1), fit(v->z, box, 2)};
}

// Only vertices that a face uses are kept.
static void add_part(struct mesh *mesh, const struct aiMesh *part)
{
    uint32_t *numbers = allocate(part->mNumVertices, sizeof *numbers); // from 1
    for (const struct aiFace *face = part->mFaces; face < part->mFaces + part->mNumFaces; face++) {
        double corners[3][3];
        if (!has_area(part, face, corners))
            continue;
        const unsigned *used = face->mIndices;
        for (int i = 0; i < 3; i++) {
            struct aiVector3D p = part->mVertices[used[i]], n = {0};
            if (part->mNormals && isfinite(part->mNormals[used[i]].x))
                n = part->mNormals[used[i]];
            if (!numbers[used[i]])
                numbers[used[i]] =
                    1 + add_vertex(mesh, (struct vertex){{p.x, p.y, p.z}, {n.x, n.y, n.z}});
        }
        add_triangle(mesh, numbers[used[0]] - 1, numbers[used[1]] - 1, numbers[used[2]] - 1);
    }
    free(numbers);
}

// assimp's OBJ reader trips over a byte-order mark, indentation and comments after a face.
static size_t tidy_obj(char *text, size_t size)
{
    size_t kept = 0;
    bool in_comment = false, at_start = true;
    for (size_t i = strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0; i < size; i++) {
        bool ends_line = text[i] == '\n' || text[i] == '\r';
        in_comment = !ends_line && (in_comment || text[i] == '#');
        if (in_comment || (at_start && (text[i] == ' ' || text[i] == '\t')))
            continue;
        text[kept++] = text[i];
        at_start = ends_line;
    }
    return kept;
}

static const struct aiScene *import(const char *path, size_t size)
{
    char *bytes = read_file(path, size);
    if (!bytes)
        die("cannot read %s", path);
    if (strncmp(bytes, "ply", 3) == 0 && !memmem(bytes, size, "end_header", 10))
        die("%s is cut short: the PLY header has no end", path); // assimp would wait for it
    const char *ending = strrchr(path, '.');
    bool obj = ending && strcasecmp(ending, ".obj") == 0;

    struct aiPropertyStore *settings = aiCreatePropertyStore();
    aiSetImportPropertyInteger(settings, AI_CONFIG_PP_RVC_FLAGS,
                               aiComponent_NORMALS | aiComponent_TANGENTS_AND_BITANGENTS |
                                   aiComponent_COLORS | aiComponent_TEXCOORDS);
    aiSetImportPropertyFloat(settings, AI_CONFIG_PP_GSN_MAX_SMOOTHING_ANGLE, 60);
    unsigned steps = aiProcess_ValidateDataStructure | aiProcess_RemoveComponent |
                     aiProcess_PreTransformVertices | aiProcess_Triangulate;
    size_t obj_size = obj ? tidy_obj(bytes, size) : 0;
    const struct aiScene *scene =
        obj_size ? aiImportFileFromMemoryWithProperties(bytes, (unsigned)obj_size, steps, "obj",
                                                        settings)
                 : aiImportFileExWithProperties(path, steps, NULL, settings);
    aiReleasePropertyStore(settings);
    free(bytes);
    if (!scene)
        die("cannot read %s as a mesh: %s", path, aiGetErrorString());
    return scene;
}

// On some broken files assimp aborts, crashes or never returns. That too should name the file.
static const int failures[] = {SIGABRT, SIGSEGV, SIGBUS, SIGVTALRM};
static struct sigaction usual_actions[COUNT(failures)];
static char last_words[4200];
static size_t last_words_size;

static void on_failure(int signal)
{
    (void)signal;
    ssize_t written = write(STDERR_FILENO, last_words, last_words_size);
    (void)written;
    _Exit(2);
}

static void begin_guard(const char *path, size_t size)
{
    snprintf(last_words, sizeof last_words,
             "%s: cannot read %s as a mesh: assimp failed on it; it may be damaged or cut short\n",
             program_name, path);
    last_words_size = strlen(last_words);
    for (size_t i = 0; i < COUNT(failures); i++)
        sigaction(failures[i], &(struct sigaction){.sa_handler = on_failure}, &usual_actions[i]);
    struct itimerval cpu_time = {.it_value.tv_sec = 20 + (time_t)(size >> 20)};
    setitimer(ITIMER_VIRTUAL, &cpu_time, NULL);
}

static void end_guard(void)
{
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){0}, NULL);
    for (size_t i = 0; i < COUNT(failures); i++)
        sigaction(failures[i], &usual_actions[i], NULL);
}

struct mesh load_mesh(const char *path)
{
    size_t size = check_input_file(path, MOST_MIB);
    begin_guard(path, size);
    const struct aiScene *scene = import(path, size);
    end_guard();

    // assimp's normals and welding have fixed tolerances, so they come after the scaling.
    struct box box = measure(path, scene);
    for (unsigned m = 0; m < scene->mNumMeshes; m++)
        fit_part(scene->mMeshes[m], &box);
    scene =
        aiApplyPostProcessing(scene, aiProcess_GenSmoothNormals | aiProcess_JoinIdenticalVertices);
    if (!scene)
        die("assimp cannot work out the normals of %s", path);

    struct mesh mesh = {0};
    for (unsigned m = 0; m < scene->mNumMeshes; m++)
        add_part(&mesh, scene->mMeshes[m]);
    aiReleaseImport(scene);
    if (mesh.triangle_count == 0)
        die("%s has only faces that are too small beside its whole size", path);
    return mesh;
}
