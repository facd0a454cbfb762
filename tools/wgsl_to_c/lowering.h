/* Turns an entry point's syntax into IR. These are the parts of that job, for each other's use. */
#ifndef WGSL_LOWERING_H
#define WGSL_LOWERING_H

#include "device/cpu/kernel.h"
#include "parser.h"
#include "places.h"

typedef struct Symbol {
    const char *name;
    Value value;
} Symbol;

typedef LIST(Symbol) Symbols;
typedef LIST(Value) Values;

/* The function that is being inlined. */
typedef struct Frame {
    const Declaration *function;
    Symbols symbols; /* the innermost last */
    const Type *result_type;
    Value result; /* with a body region, a reference */
    Region *body; /* NULL if it returns only at its end */
    Region *breaks, *continues;
    const struct Frame *caller;
    Location called_at;
} Frame;

typedef struct Global {
    const Declaration *declaration;
    Value value;
} Global;

/* The features that a program is built for: those in neither set are tested as it runs. */
typedef struct Features {
    uint64_t on, off;
} Features;

/* Units that are built together: they share functions, and the numbers of their resources. */
typedef struct Program {
    Declarations builtins;
    Features features;
    bool is_plain; /* of the units that are being added */
    const char *resources[PEN_CPU_SLOTS];
    LIST(Unit *) units;
} Program;

typedef struct Binding {
    const char *resource;
    bool srgb;
} Binding;

typedef struct Module {
    Declarations declarations;
    LIST(Binding) bindings; /* by their numbers */
} Module;

typedef struct Lowering {
    Builder *b;
    Program *program;
    const Module *module;
    Unit *unit;
    LIST(Global) globals;
    Frame *frame;
    Region *discards;
} Lowering;

/* ---- units.c ---- */

/* Adds the module's entry points to the program, with the #noinline functions that they call. */
void lower_module(Program *program, const Module *module);
/* Inlines the function, unless it is marked as a unit of its own. */
Value call_function(Lowering *l, Location at, const Declaration *function, Values arguments);

/* traceRays(any_hit, &hierarchy, query) runs render/cpu/traversal.c, which may call the function
 * `any_hit`, and gives the type that that does. */
Value call_traversal(Lowering *l, const Expression *call);

/* ---- module.c: what is declared outside functions ---- */

/* The module's, or else a built-in one; NULL if there is neither. */
Declaration *find_declaration(const Lowering *l, const char *name);
/* NULL if the expression names no type. */
const Type *find_type(Lowering *l, const Expression *e);
/* NULL for a pointer, a texture or a sampler, and for no expression. */
const Type *resolve_type(Lowering *l, const Expression *e);
uint32_t constant_count(Lowering *l, const Expression *e);
Value global_value(Lowering *l, const Expression *name);
void declare_private_variables(Lowering *l);

/* ---- expressions.c ---- */

Value evaluate(Lowering *l, const Expression *e);
Value evaluate_reference(Lowering *l, const Expression *e);
Node *evaluate_condition(Lowering *l, const Expression *e);

/* ---- builtins.c ---- */

/* These are false if the call is not of their kind. */
bool call_constructor(Lowering *l, const Expression *call, Values arguments, Value *result);
bool call_builtin(Lowering *l, const Expression *call, Values arguments, Value *result);

/* ---- statements.c ---- */

Value inline_function(Lowering *l, Location at, const Declaration *function, Values arguments);

/* Where to report a fault: in the user's code, if `at` lies in builtins.wgsl. */
Location blame(const Lowering *l, Location at);

#endif
