// Reorder the members, and watch the padding shrink.
#define SQUARE(x) ((x) * (x))

struct particle {
    char kind;
    double mass;
    short speed;
};

double energy(const struct particle *p) {
    return p->mass * SQUARE(p->speed) / 2;
}
