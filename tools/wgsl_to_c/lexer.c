#include "lexer.h"

#include <ctype.h>

static size_t word_length(const char *text) {
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_')
        length++;
    return length;
}

static size_t number_length(const char *text) {
    const char *exponents = tolower((unsigned char)text[1]) == 'x' ? "pP" : "eE";
    size_t length = word_length(text);
    if (text[length] == '.')
        length += 1 + word_length(text + length + 1);
    if (strchr(exponents, text[length - 1]) && (text[length] == '+' || text[length] == '-'))
        length += 1 + word_length(text + length + 1);
    return length;
}

static size_t symbol_length(const char *text) {
    static const char *const longer[] = {"<<=", ">>=", "->", "++", "--", "&&", "||",
                                         "<<",  ">>",  "+=", "-=", "*=", "/=", "%=",
                                         "&=",  "|=",  "^=", "<=", ">=", "==", "!="};
    for (size_t i = 0; i < COUNT_OF(longer); i++)
        if (starts_with(text, longer[i]))
            return strlen(longer[i]);
    return 1;
}

static Token read_token(const char *text, Location at) {
    Token token = {TOKEN_SYMBOL, NULL, at};
    size_t length;
    if (isdigit((unsigned char)text[*text == '.'])) {
        token.kind = TOKEN_NUMBER;
        length = number_length(text);
    } else if ((length = word_length(text)) > 0) {
        token.kind = TOKEN_NAME;
    } else if (strchr("@(){}[]<>,;:.=+-*/%&|^!~", *text)) {
        length = symbol_length(text);
    } else {
        fail(at, "stray character '%c'", *text);
    }
    token.text = text_of("%.*s", (int)length, text);
    return token;
}

Token *tokenize(const char *text, const Location *origins) {
    LIST(Token) tokens = {0};
    Location at = *origins;
    uint32_t comment_depth = 0;
    while (*text) {
        if (*text == '\n') {
            if (*++text)
                at = *++origins;
        } else if (starts_with(text, "/*") || (comment_depth && starts_with(text, "*/"))) {
            comment_depth = *text == '/' ? comment_depth + 1 : comment_depth - 1;
            text += 2;
        } else if (comment_depth || isspace((unsigned char)*text)) {
            text++;
        } else if (starts_with(text, "//")) {
            text += strcspn(text, "\n");
        } else {
            const Token token = read_token(text, at);
            text += strlen(token.text);
            PUSH(tokens, token);
        }
    }
    PUSH(tokens, (Token){TOKEN_END, "the end", at});
    return tokens.items;
}
