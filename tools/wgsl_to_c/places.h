/* Where values are kept: in a variable for each leaf, or in memory. No index leaves its memory. */
#ifndef WGSL_PLACES_H
#define WGSL_PLACES_H

#include "values.h"

/* One of the elements that an index into variables may mean. */
typedef struct Choice {
    Node *condition;
    uint32_t first_leaf;
} Choice;

struct Place {
    Variable **variables;
    LIST(Choice) choices;

    Memory *memory;
    Node *index; /* in words, like the offset */
    uint32_t offset;
};

/* A reference to a new variable of the invocation's own. NULL leaves give it zeros. */
Value declare_variable(Builder *b, Value initial);
Value reference_to(Builder *b, Memory *memory, const Type *type);

/* These take references and values alike, and give the same kind. */
Value member_of(Value whole, const Member *member);
Value index_into(Builder *b, Location at, Value whole, Node *index);

/* A reference gives its contents; anything else, itself. */
Value load(Builder *b, Location at, Value value);
void store(Builder *b, Location at, Value reference, Value value);
/* A node whose memory, first argument and offset lead to a word of a reference. */
Node address_of(Builder *b, const Place *place, uint32_t offset);

#endif
