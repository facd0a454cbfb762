/* Splits joined WGSL into tokens. */
#ifndef WGSL_LEXER_H
#define WGSL_LEXER_H

#include "common.h"

typedef enum TokenKind { TOKEN_NAME, TOKEN_NUMBER, TOKEN_SYMBOL, TOKEN_END } TokenKind;

typedef struct Token {
    TokenKind kind;
    const char *text;
    Location at;
} Token;

/* `origins` tells where each line of `text` came from. The result ends with TOKEN_END. */
Token *tokenize(const char *text, const Location *origins);

#endif
