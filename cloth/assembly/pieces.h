/* Cuts a collider, which may be in any state, into pieces that each have two sides. Points at one
 * place are one, a face that is there twice is there once, and the faces of a piece wind alike. */
#pragma once

#include "contact/geometry/patch.h"

typedef struct Piece {
    Tessellation skin; /* with its fans, and no areas */
    Vec3Array points;
    ByteArray is_on_rim; /* by point */
    bool is_open;
    double area; /* m^2 */
} Piece;

typedef ARRAY(Piece) PieceArray;

void piece_free(Piece *piece);

/* Appends to `pieces`, whose items the caller frees. A closed one faces outwards. */
Status pieces_cut(const Tessellation *skin, const Vec3 *points, PieceArray *pieces);

static inline void piece_corners(const Piece *piece, int face, Vec3 corners[3])
{
    for (int corner = 0; corner < 3; corner++) {
        corners[corner] = piece->points.items[piece->skin.faces.items[face].corners[corner]];
    }
}
