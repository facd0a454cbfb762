/* A kernel as one invocation runs it: operations on scalars, in nested regions, with calls
 * inlined. The builder folds constants, shares repeated work, and forwards stores to loads. */
#ifndef WGSL_IR_H
#define WGSL_IR_H

#include "types.h"

/* Each with the name of its function in the runtime. */
/* clang-format off */
#define ARITHMETIC_OPS(X) \
    X(ADD, "add") X(SUB, "sub") X(MUL, "mul") X(DIV, "div") X(FMA, "fma") X(NEG, "neg") \
    X(AND, "and") X(OR, "or") X(XOR, "xor") X(SHL, "shl") X(SHR, "shr") \
    X(EQ, "eq") X(NE, "ne") X(LT, "lt") X(LE, "le") X(MIN, "min") X(MAX, "max") X(ABS, "abs") \
    X(SQRT, "sqrt") X(FLOOR, "floor") X(CEIL, "ceil") X(ROUND, "round") X(TRUNC, "trunc") \
    X(COUNT_ONES, "count_ones") X(TRAILING_ZEROS, "trailing_zeros") X(SELECT, "select") \
    X(TO_F32, "to_f32") X(TO_U32, "to_u32") X(TO_I32, "to_i32") X(BITCAST, "bitcast")
#define AS_ENUMERATOR(op, name) OP_##op,

typedef enum Op {
    ARITHMETIC_OPS(AS_ENUMERATOR)
    OP_CONSTANT,
    /* clang-format on */
    OP_INPUT, /* the C expression `text` */
    OP_PART,  /* word `offset` of an operation that gives several */
    OP_READ,  /* of a variable */
    OP_WRITE,
    OP_LOAD,          /* from memory, at the first argument plus `offset` */
    OP_STORE,         /* of the further arguments, side by side */
    OP_ATOMIC,        /* the runtime's function `text` */
    OP_CLEAR,         /* of all of a private array */
    OP_TEXTURE_READ,  /* the runtime's function `text`; gives four */
    OP_TEXTURE_STORE, /* x, y and four channels */
    OP_CALL,   /* of `callee`, with `passed`; or of the traversal of `memory`, which calls it */
    OP_RESULT, /* number `offset` of this unit's */
    OP_BARRIER,
    OP_IF,    /* runs one of two regions */
    OP_ENTER, /* runs a block or a loop */
    OP_EXIT   /* goes to the end of a block or a loop around it */
} Op;

typedef struct Node Node;
typedef struct Region Region;
typedef struct Unit Unit;
typedef LIST(Node *) Nodes;

typedef struct Variable {
    Scalar type;
    uint32_t words; /* 0 unless it is a private array, whose loads and stores count as its own */
    Region *region; /* where it is declared */
    Nodes writes;
    Node *last_write, *last_read; /* while building: either may still give its value */

    bool live, varying;
    uint32_t last_needed; /* a position */
    const char *name;     /* in the C */
} Variable;

typedef enum MemoryKind {
    MEMORY_BUFFER,
    MEMORY_TEXTURE,
    MEMORY_WORKGROUP,
    MEMORY_TABLE,  /* a constant array */
    MEMORY_PRIVATE /* an array that each invocation has to itself */
} MemoryKind;

typedef struct Memory {
    MemoryKind kind;
    uint32_t slot; /* of a buffer or a texture, among the program's resources */
    bool writable, srgb;
    Scalar texel;
    uint32_t words;        /* of the other kinds */
    const uint32_t *table; /* its contents */
    Variable *variable;    /* for MEMORY_PRIVATE */
    const char *name;      /* of a table or of workgroup memory, in the C */
} Memory;

enum { MOST_ARGUMENTS = 6 };

struct Node {
    Op op;
    Scalar type;
    Node *arguments[MOST_ARGUMENTS]; /* NULL after the last */
    double constant;
    const char *text;
    uint32_t offset;
    uint32_t bound; /* that a local id stays below */
    Variable *variable;
    Memory *memory;
    Region *regions[2]; /* that it runs, or leaves */
    const Unit *callee;
    Nodes passed; /* NULL where the callee has no use for one */

    Region *parent;
    uint32_t position; /* in the order of the code */
    Node *next_alike;  /* in the builder's hash table */

    bool live;
    bool varying;   /* lanes may differ in its value */
    bool divergent; /* an exit that only some lanes may take; a write that must spare the others */
    Region *users;  /* the innermost region that holds them all */
    const char *name; /* in the C */
};

typedef enum RegionKind { REGION_ARM, REGION_BLOCK, REGION_LOOP } RegionKind;

struct Region {
    RegionKind kind;
    Node *owner; /* NULL for the kernel's body */
    Region *parent;
    Nodes nodes;
    Nodes exits; /* that lead to its end */
    uint32_t start, end;
    bool open;  /* still being built */
    bool ended; /* control cannot get past its last node */

    bool live;
    uint32_t divergent_from;     /* from this position on, some lanes may be waiting at its end */
    bool escaped;                /* by some lanes, while others go on */
    Nodes sunk;                  /* from around it, the last first */
    const char *label, *waiting; /* in the C: its end, and the lanes that wait there */
};

typedef enum UnitKind { UNIT_KERNEL, UNIT_FUNCTION, UNIT_VERTEX, UNIT_FRAGMENT } UnitKind;

/* What becomes one function in the C. All but a kernel take and give a word for each leaf. */
struct Unit {
    UnitKind kind;
    const char *file, *name;
    bool is_plain; /* a second build, for scenes that need less */
    Region *body;
    Nodes parameters;
    uint32_t result_count;
    uint32_t flat_results;      /* of a vertex: a bit for each that is not interpolated */
    uint32_t workgroup_size[2]; /* of a kernel */
    bool has_effects, has_barriers;
};

enum { HASH_SIZE = 1 << 14 };

typedef struct Builder {
    Region *current;
    uint32_t position;
    Node *hashed[HASH_SIZE];
} Builder;

Builder *new_builder(void);

/* Adds the node, unless an equal one that has no effects is at hand. */
Node *add_node(Builder *b, Node node);
/* The value is rounded or wrapped to fit the type. */
Node *constant(Builder *b, Scalar type, double value);
Node *input(Builder *b, const char *text, bool varying);

static inline bool is_constant(const Node *node) {
    return node->op == OP_CONSTANT;
}

Variable *new_variable(Builder *b, Node *value);
Node *read_variable(Builder *b, Variable *variable);
/* May put a fresh variable in its place, which is then free to be uniform. */
void write_variable(Builder *b, Variable **variable, Node *value);

Node *begin_if(Builder *b, Node *condition);
void begin_else(Builder *b, Node *branch);
void end_if(Builder *b, Node *branch);
Region *begin_region(Builder *b, RegionKind kind);
void end_region(Builder *b);
void add_exit(Builder *b, Region *target);

#endif
