#include "statistics.h"
#include "controls.h"
#include "ui/ui.h"

void show_statistics(const picture *pic) {
    const pen_frame_stats *stats = &pic->stats;
    ui_heading("Last frame");
    controls_figure("Whole frame", "%.2f ms", 1000 * pic->seconds);
    controls_figure("On the CPU", "%.2f ms", stats->cpu_ms);
    controls_figure("Samples", "%u%s", stats->samples, stats->converged ? ", finished" : "");
    controls_figure("Exposure", "%+.2f EV", stats->exposure_ev);
    controls_figure("Uploaded", "%.1f kB", (double)stats->uploaded_bytes / 1e3);

    ui_heading("Passes");
    for (uint32_t i = 0; i < stats->pass_count; i++)
        controls_figure(stats->pass_names[i], "%.2f ms", stats->pass_ms[i]);
    if (pic->shown && !stats->pass_count)
        ui_paragraph("This adapter does not time its passes.", UI_DIM);

    ui_heading("Adapter");
    ui_paragraph(pic->adapter.name, UI_PLAIN);
    ui_paragraph(pic->adapter.driver, UI_DIM);
    controls_figure("Memory", "%.1f MB", (double)stats->gpu_bytes / 1e6);
    controls_figure("Of that, for rays", "%.1f MB", (double)stats->bvh_bytes / 1e6);
    controls_figure("Pipelines", "%u", stats->pipelines_compiled);
}
