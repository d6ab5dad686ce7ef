#include "mesh/tetrahedra/fill/loss.h"

static void probe(const FaceTree *boundary, const Shell *shell, double reach, Loss *loss)
{
    *loss = (Loss){0};
    for (int index = 0; index < SHELL_PROBES; index++) {
        Vec3 point = shell->probes[index].position;
        SurfacePoint nearest;
        if (!face_tree_nearest(boundary, point, reach, &nearest) &&
            shell_is_exposed(shell, point, reach)) {
            *loss = (Loss){loss->share + 1.0 / SHELL_PROBES, point};
        }
    }
}

Status loss_measure(const SolidMesh *mesh, const Shell *shell, double reach, Loss *loss)
{
    Surface boundary = {.positions = mesh->positions};
    FaceTree tree = {0};
    Status status = solid_mesh_boundary(mesh, &boundary.faces, NULL);
    if (status == STATUS_OK) {
        status = face_tree_build(&tree, &boundary);
    }
    if (status == STATUS_OK) {
        probe(&tree, shell, reach, loss);
    }
    face_tree_free(&tree);
    array_free(&boundary.faces);
    return status;
}
