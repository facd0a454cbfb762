/* The syntax tree of a WGSL module. Types are written as expressions, as in WGSL's own grammar. */
#ifndef WGSL_PARSER_H
#define WGSL_PARSER_H

#include "lexer.h"

typedef struct Expression Expression;
typedef LIST(Expression *) Expressions;

typedef enum ExpressionKind {
    EXPRESSION_NUMBER,
    EXPRESSION_NAME,
    EXPRESSION_CALL,
    EXPRESSION_UNARY,
    EXPRESSION_BINARY,
    EXPRESSION_MEMBER,
    EXPRESSION_INDEX
} ExpressionKind;

struct Expression {
    ExpressionKind kind;
    Location at;
    const char *text;      /* the literal, name, operator or member */
    Expressions templates; /* of a name or a call */
    Expressions operands;
};

typedef struct Statement Statement;
typedef LIST(Statement *) Statements;

typedef enum StatementKind {
    STATEMENT_BLOCK,    /* body */
    STATEMENT_DECLARE,  /* keyword name: type = value */
    STATEMENT_ASSIGN,   /* target keyword= value, where the keyword is an operator or empty */
    STATEMENT_EVALUATE, /* value */
    STATEMENT_IF,       /* value, body, otherwise */
    STATEMENT_SWITCH,   /* value, with cases as its body */
    STATEMENT_CASE,     /* selectors, is_default, body */
    STATEMENT_LOOP,     /* while value (if any): body, then otherwise as its continuing part */
    STATEMENT_BREAK,
    STATEMENT_CONTINUE,
    STATEMENT_DISCARD,
    STATEMENT_RETURN /* value, if any */
} StatementKind;

struct Statement {
    StatementKind kind;
    Location at;
    const char *keyword, *name;
    Expression *type, *target, *value;
    Expressions selectors;
    bool is_default;
    Statements body, otherwise;
};

typedef struct Declaration Declaration;
typedef LIST(Declaration *) Declarations;

typedef enum DeclarationKind {
    DECLARATION_FUNCTION,
    DECLARATION_STRUCT,
    DECLARATION_ALIAS,
    DECLARATION_CONSTANT,
    DECLARATION_OVERRIDE,
    DECLARATION_VARIABLE,
    DECLARATION_FIELD /* a parameter or a member */
} DeclarationKind;

struct Declaration {
    DeclarationKind kind;
    Location at;
    const char *name;
    Expressions attributes; /* each as a call */
    Expressions space;      /* what stands in var<...> */
    Expression *type;       /* a function's is that of its result */
    Expression *value;
    Declarations fields;
    Statements body;
    const struct Type *resolved; /* of a struct or an alias, once it is known */
};

/* Gives the declarations sorted by name. Parameters may go without a type, as builtins.wgsl's do.
 */
Declarations parse(Token *tokens);
/* NULL if there is none of that name. */
Declaration *find_named(Declarations module, const char *name);

/* NULL if it has none of that name. */
const Expression *find_attribute(const Declaration *declaration, const char *name);

#endif
