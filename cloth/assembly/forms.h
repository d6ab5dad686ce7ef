/* What garments are assembled on: each piece of a collider or a solid, as a dress form with a
 * signed distance. */
#pragma once

#include "base/os/pool.h"
#include "cloth/assembly/limbs.h"
#include "cloth/assembly/pieces.h"
#include "contact/geometry/surfaces.h"
#include "spatial/box_tree.h"

/* Two ways are alike if the cosine between them is above this. */
static const double ALIKE = 0.5;

typedef struct Form {
    Piece piece; /* a plane has one point, and no faces */
    Bounds bounds;
    Vec3Array normals; /* by point, outwards; a plane has one */
    IntArray parts;    /* by point, as limbs_find gives them */
    BoxTree tree;      /* of the faces */
} Form;

/* A zeroed Forms is empty. */
typedef struct Forms {
    ARRAY(Form) list;
    BoneArray bones;
    Vec3 up; /* of unit length; zero without gravity */
} Forms;

/* The nearest place on a form. */
typedef struct Skin {
    Vec3 normal;     /* outwards, of unit length */
    double distance; /* m; negative inside */
    int part;
} Skin;

void forms_free(Forms *forms);

/* `points` are all of contact's. The outside of an open piece is the side that most of `cloth` is
 * on. That of a closed one is within it if all of `cloth` is, as in a room. */
Status forms_build(Forms *forms, const Surfaces *surfaces, const Vec3 *points,
                   const Vec3Array *cloth, Pool *pool);

/* Of the form that the point is deepest in, or else nearest to. With none, it is infinitely far. */
Skin forms_nearest(const Forms *forms, Vec3 point);

/* Whether a limb does not point up, as a head does; and whether it also starts above the middle. */
bool forms_is_hanging(const Forms *forms, int limb);
bool forms_is_arm(const Forms *forms, int limb);

/* Whether skin of a limb faces down and in, to where cloth that hangs beside it belongs. */
bool forms_faces_trunk(const Forms *forms, Skin skin, Vec3 place);
