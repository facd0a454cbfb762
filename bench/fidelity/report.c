#include "fidelity.h"

#include <stdio.h>
#include <string.h>

score mean_score(const score *scores, size_t count) {
    score mean = {.name = "Mean"};
    for (size_t i = 0; i < count; i++) {
        mean.db += scores[i].db / (double)count;
        mean.peers_mean_db += scores[i].peers_mean_db / (double)count;
        mean.best_peer_db += scores[i].best_peer_db / (double)count;
    }
    return mean;
}

static void put_text(FILE *page, const char *text) {
    for (; *text; text++) {
        if (strchr("&<>\"'", *text))
            fprintf(page, "&#%d;", *text);
        else
            fputc(*text, page);
    }
}

static void put_row(FILE *page, const score *result) {
    fputs("<tr><th>", page);
    put_text(page, result->name);
    fputs("<td>", page);
    put_text(page, result->golden_renderer);
    fprintf(page, "<td%s>%.2f<td>%.2f<td>%.2f\n", trails_peers(result) ? " class=short" : "",
            result->db, result->peers_mean_db, result->best_peer_db);
}

static void put_figure(FILE *page, const score *result) {
    fputs("<h2>", page);
    put_text(page, result->name);
    fprintf(page, ": %.2f dB</h2>\n<img alt=\"Ours, the golden and the difference\" src=\"./",
            result->db);
    for (const char *letter = result->name; *letter; letter++)
        fprintf(page, "%%%02X", (unsigned char)*letter);
    fputs("-compared.png\">\n", page);
}

bool write_report(const char *path, const score *scores, size_t count, const char *const *flags) {
    FILE *page = fopen(path, "w");
    if (!page)
        return false;
    fputs("<!doctype html>\n<html lang=en><meta charset=utf-8><title>Penumbra's fidelity</title>\n"
          "<style>body{font-family:sans-serif;margin:2em}img{max-width:100%}th{text-align:left}"
          "td{padding:0 1em;text-align:right}.short{color:#c00}</style>\n"
          "<h1>Penumbra against path-traced goldens</h1>\n<p>PSNR in dB, on white, with <code>",
          page);
    for (; *flags; flags++) {
        fputc(' ', page);
        put_text(page, *flags);
    }
    fputs("</code>.\n<table><tr><th>Model<td>Golden<td>Penumbra<td>Peers' mean<td>Best peer\n",
          page);
    for (size_t i = 0; i < count; i++)
        put_row(page, &scores[i]);
    const score mean = mean_score(scores, count);
    put_row(page, &mean);
    fputs("</table>\n<p>From the left: ours, the golden, and four times the difference, lighter "
          "where ours is.\n",
          page);
    for (size_t i = 0; i < count; i++)
        put_figure(page, &scores[i]);
    return fclose(page) == 0;
}
