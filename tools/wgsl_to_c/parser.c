#include "parser.h"

#include <stdlib.h>

typedef struct Parser {
    Token *next;
} Parser;

enum { ADDITIVE = 8 };

static bool sees(const Parser *p, const char *text) {
    return p->next->kind != TOKEN_END && same(p->next->text, text);
}

static bool accept(Parser *p, const char *text) {
    const bool seen = sees(p, text);
    p->next += seen;
    return seen;
}

static _Noreturn void unexpected(const Parser *p, const char *wanted) {
    fail(p->next->at, "expected %s, not '%s'", wanted, p->next->text);
}

static void expect(Parser *p, const char *text) {
    if (!accept(p, text))
        unexpected(p, text_of("'%s'", text));
}

static const char *parse_name(Parser *p) {
    if (p->next->kind != TOKEN_NAME)
        unexpected(p, "a name");
    return p->next++->text;
}

/* ---- Expressions ---- */

static Expression *parse_binary(Parser *p, int least_precedence);

static Expression *parse_expression(Parser *p) {
    return parse_binary(p, 1);
}

static Expression *operation(ExpressionKind kind, Location at, const char *text, Expression *first,
                             Expression *second) {
    Expression *e = NEW(Expression, .kind = kind, .at = at, .text = text);
    PUSH(e->operands, first);
    if (second)
        PUSH(e->operands, second);
    return e;
}

static Expressions parse_templates(Parser *p) {
    Expressions list = {0};
    if (!accept(p, "<"))
        return list;
    do
        PUSH(list, parse_binary(p, ADDITIVE));
    while (accept(p, ",") && *p->next->text != '>');
    if (*p->next->text == '>' && p->next->text[1])
        p->next->text++; /* the rest of ">>" or ">=" is a token of its own */
    else
        expect(p, ">");
    return list;
}

static bool takes_templates(const char *name) {
    const size_t length = strlen(name);
    const bool is_sized = name[length - 1] >= '2' && name[length - 1] <= '4';
    return same(name, "array") || same(name, "ptr") || same(name, "atomic") ||
           same(name, "bitcast") || starts_with(name, "texture_2d") ||
           starts_with(name, "texture_storage") ||
           (is_sized && length == 4 && starts_with(name, "vec")) ||
           (is_sized && length == 6 && starts_with(name, "mat") && name[4] == 'x');
}

static Expression *parse_type(Parser *p) {
    Expression *e = NEW(Expression, .kind = EXPRESSION_NAME, .at = p->next->at);
    e->text = parse_name(p);
    if (takes_templates(e->text))
        e->templates = parse_templates(p);
    return e;
}

static Expression *parse_name_or_call(Parser *p) {
    Expression *e = parse_type(p);
    if (!accept(p, "("))
        return e;
    e->kind = EXPRESSION_CALL;
    while (!accept(p, ")")) {
        PUSH(e->operands, parse_expression(p));
        if (!sees(p, ")"))
            expect(p, ",");
    }
    return e;
}

static Expression *parse_primary(Parser *p) {
    const Token token = *p->next;
    if (accept(p, "(")) {
        Expression *e = parse_expression(p);
        expect(p, ")");
        return e;
    }
    if (token.kind == TOKEN_NAME)
        return parse_name_or_call(p);
    if (token.kind != TOKEN_NUMBER)
        unexpected(p, "an expression");
    p->next++;
    return NEW(Expression, .at = token.at, .text = token.text, .kind = EXPRESSION_NUMBER);
}

static Expression *parse_unary(Parser *p) {
    const Token token = *p->next;
    if (accept(p, "-") || accept(p, "!") || accept(p, "~") || accept(p, "*") || accept(p, "&"))
        return operation(EXPRESSION_UNARY, token.at, token.text, parse_unary(p), NULL);
    for (Expression *e = parse_primary(p);;) {
        if (accept(p, ".")) {
            e = operation(EXPRESSION_MEMBER, token.at, parse_name(p), e, NULL);
        } else if (accept(p, "[")) {
            e = operation(EXPRESSION_INDEX, token.at, "[", e, parse_expression(p));
            expect(p, "]");
        } else {
            return e;
        }
    }
}

/* 0 if it is no binary operator. */
static int precedence(const Token *token) {
    static const char *const levels[] = {
        " || ", " && ", " | ", " ^ ", " & ", " == != < > <= >= ", " << >> ", " + - ", " * / % "};
    for (size_t i = 0; token->kind == TOKEN_SYMBOL && i < COUNT_OF(levels); i++) {
        const char *found = strstr(levels[i], token->text);
        if (found && found[-1] == ' ' && found[strlen(token->text)] == ' ')
            return (int)i + 1;
    }
    return 0;
}

static Expression *parse_binary(Parser *p, int least_precedence) {
    Expression *left = parse_unary(p);
    for (int level; (level = precedence(p->next)) >= least_precedence;) {
        const Token token = *p->next++;
        left = operation(EXPRESSION_BINARY, token.at, token.text, left, parse_binary(p, level + 1));
    }
    return left;
}

/* ---- Statements ---- */

static Statement *parse_statement(Parser *p);

static Statement *new_statement(const Parser *p, StatementKind kind) {
    return NEW(Statement, .kind = kind, .at = p->next->at);
}

static Statements parse_statements(Parser *p) {
    Statements list = {0};
    while (!sees(p, "}") && !sees(p, "continuing"))
        if (!accept(p, ";"))
            PUSH(list, parse_statement(p));
    return list;
}

static Statements parse_block(Parser *p) {
    expect(p, "{");
    const Statements list = parse_statements(p);
    expect(p, "}");
    return list;
}

/* A declaration, an assignment or a call, without its semicolon. */
static Statement *parse_simple(Parser *p) {
    Statement *s = new_statement(p, STATEMENT_DECLARE);
    if (sees(p, "let") || sees(p, "var") || sees(p, "const")) {
        s->keyword = parse_name(p);
        parse_templates(p);
        s->name = parse_name(p);
        s->type = accept(p, ":") ? parse_type(p) : NULL;
        s->value = accept(p, "=") ? parse_expression(p) : NULL;
        return s;
    }
    if (accept(p, "_"))
        expect(p, "=");
    s->kind = STATEMENT_EVALUATE;
    s->value = parse_unary(p);
    const char *symbol = p->next->text;
    const int length = (int)strlen(symbol);
    const bool steps = same(symbol, "++") || same(symbol, "--");
    if (steps || symbol[length - 1] == '=') {
        p->next++;
        s->kind = STATEMENT_ASSIGN;
        s->keyword = text_of("%.*s", length - 1, symbol);
        s->target = s->value;
        s->value = steps ? NEW(Expression, .kind = EXPRESSION_NUMBER, .at = s->at, .text = "1")
                         : parse_expression(p);
    }
    return s;
}

static Statement *parse_if(Parser *p) {
    Statement *s = new_statement(p, STATEMENT_IF);
    s->value = parse_expression(p);
    s->body = parse_block(p);
    if (accept(p, "else")) {
        if (accept(p, "if"))
            PUSH(s->otherwise, parse_if(p));
        else
            s->otherwise = parse_block(p);
    }
    return s;
}

static Statement *parse_case(Parser *p) {
    Statement *s = new_statement(p, STATEMENT_CASE);
    if (!sees(p, "default"))
        expect(p, "case");
    do {
        if (accept(p, "default"))
            s->is_default = true;
        else
            PUSH(s->selectors, parse_expression(p));
    } while (accept(p, ",") && !sees(p, ":") && !sees(p, "{"));
    accept(p, ":");
    s->body = parse_block(p);
    return s;
}

static Statement *parse_switch(Parser *p) {
    Statement *s = new_statement(p, STATEMENT_SWITCH);
    s->value = parse_expression(p);
    expect(p, "{");
    while (!accept(p, "}"))
        PUSH(s->body, parse_case(p));
    return s;
}

static Statement *parse_loop(Parser *p) {
    Statement *s = new_statement(p, STATEMENT_LOOP);
    expect(p, "{");
    s->body = parse_statements(p);
    if (accept(p, "continuing"))
        s->otherwise = parse_block(p);
    expect(p, "}");
    return s;
}

static Statement *parse_while(Parser *p) {
    Statement *s = new_statement(p, STATEMENT_LOOP);
    s->value = parse_expression(p);
    s->body = parse_block(p);
    return s;
}

static Statement *parse_for(Parser *p) {
    Statement *outer = new_statement(p, STATEMENT_BLOCK), *loop = new_statement(p, STATEMENT_LOOP);
    expect(p, "(");
    if (!sees(p, ";"))
        PUSH(outer->body, parse_simple(p));
    expect(p, ";");
    loop->value = sees(p, ";") ? NULL : parse_expression(p);
    expect(p, ";");
    if (!sees(p, ")"))
        PUSH(loop->otherwise, parse_simple(p));
    expect(p, ")");
    PUSH(loop->body, parse_statement(p)); /* a block, whose names the update must not see */
    PUSH(outer->body, loop);
    return outer;
}

static Statement *parse_break(Parser *p) {
    Statement *s = new_statement(p, STATEMENT_BREAK);
    if (!accept(p, "if"))
        return s;
    Statement *test = new_statement(p, STATEMENT_IF);
    test->value = parse_expression(p);
    PUSH(test->body, s);
    return test;
}

static Statement *parse_statement(Parser *p) {
    static const struct {
        const char *keyword;
        Statement *(*parse)(Parser *p);
    } compound[] = {{"if", parse_if},
                    {"switch", parse_switch},
                    {"loop", parse_loop},
                    {"while", parse_while},
                    {"for", parse_for}};
    for (size_t i = 0; i < COUNT_OF(compound); i++)
        if (accept(p, compound[i].keyword))
            return compound[i].parse(p);

    Statement *s = new_statement(p, STATEMENT_BLOCK);
    if (sees(p, "{")) {
        s->body = parse_block(p);
        return s;
    }
    if (accept(p, "break")) {
        s = parse_break(p);
    } else if (accept(p, "continue")) {
        s->kind = STATEMENT_CONTINUE;
    } else if (accept(p, "discard")) {
        s->kind = STATEMENT_DISCARD;
    } else if (accept(p, "return")) {
        s->kind = STATEMENT_RETURN;
        s->value = sees(p, ";") ? NULL : parse_expression(p);
    } else if (accept(p, "const_assert")) {
        parse_expression(p);
    } else {
        s = parse_simple(p);
    }
    expect(p, ";");
    return s;
}

/* ---- Declarations ---- */

static Declaration *begin_declaration(Parser *p) {
    Declaration *d = NEW(Declaration, .kind = DECLARATION_FIELD);
    while (accept(p, "@"))
        PUSH(d->attributes, parse_name_or_call(p));
    d->at = p->next->at;
    return d;
}

static void parse_typed_name(Parser *p, Declaration *d) {
    d->name = parse_name(p);
    d->type = accept(p, ":") ? parse_type(p) : NULL;
}

static Declarations parse_fields(Parser *p, const char *opening, const char *closing) {
    Declarations fields = {0};
    expect(p, opening);
    while (!accept(p, closing)) {
        Declaration *field = begin_declaration(p);
        parse_typed_name(p, field);
        PUSH(fields, field);
        if (!sees(p, closing))
            expect(p, ",");
    }
    return fields;
}

static Declaration *parse_declaration(Parser *p) {
    Declaration *d = begin_declaration(p);
    if (accept(p, "fn")) {
        d->kind = DECLARATION_FUNCTION;
        d->name = parse_name(p);
        d->fields = parse_fields(p, "(", ")");
        if (accept(p, "->")) {
            begin_declaration(p); /* a result's attributes tell nothing that we need */
            d->type = parse_type(p);
        }
        d->body = parse_block(p);
        return d;
    }
    if (accept(p, "struct")) {
        d->kind = DECLARATION_STRUCT;
        d->name = parse_name(p);
        d->fields = parse_fields(p, "{", "}");
        return d;
    }
    if (accept(p, "alias"))
        d->kind = DECLARATION_ALIAS;
    else if (accept(p, "const"))
        d->kind = DECLARATION_CONSTANT;
    else if (accept(p, "override"))
        d->kind = DECLARATION_OVERRIDE;
    else if (accept(p, "var"))
        d->kind = DECLARATION_VARIABLE;
    else
        unexpected(p, "fn, struct, alias, const or var");
    d->space = parse_templates(p);
    parse_typed_name(p, d);
    d->value = accept(p, "=") ? parse_expression(p) : NULL;
    expect(p, ";");
    return d;
}

static int by_name(const void *a, const void *b) {
    return strcmp((*(Declaration *const *)a)->name, (*(Declaration *const *)b)->name);
}

Declarations parse(Token *tokens) {
    Parser p = {tokens};
    Declarations module = {0};
    while (p.next->kind != TOKEN_END) {
        if (sees(&p, "const_assert"))
            parse_statement(&p);
        else if (!accept(&p, ";"))
            PUSH(module, parse_declaration(&p));
    }
    if (!module.items)
        unexpected(&p, "a declaration");
    qsort(module.items, module.count, sizeof *module.items, by_name);
    for (uint32_t i = 1; i < module.count; i++)
        if (same(module.items[i - 1]->name, module.items[i]->name))
            fail(module.items[i]->at, "%s is declared twice", module.items[i]->name);
    return module;
}

Declaration *find_named(Declarations module, const char *name) {
    const Declaration *key = &(Declaration){.name = name};
    Declaration **found = bsearch(&key, module.items, module.count, sizeof key, by_name);
    return found ? *found : NULL;
}

const Expression *find_attribute(const Declaration *declaration, const char *name) {
    for (uint32_t i = 0; i < declaration->attributes.count; i++)
        if (same(declaration->attributes.items[i]->text, name))
            return declaration->attributes.items[i];
    return NULL;
}
