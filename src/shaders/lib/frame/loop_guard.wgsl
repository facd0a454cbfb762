// Mesa 22's lavapipe gives an invocation 65,535 loop iterations in all, and then silently leaves
// every loop after its first. Other drivers are spared the check, and the buffer that it binds.

#include "lib/frame/status.wgsl"

// Call this after the last loop of a kernel that could get that far.
fn report_cut_loops() {
#if LOOP_GUARD
    var proof = 1u;
    // Two iterations, in a form that the compiler cannot unroll.
    for (var i = 0u; i < 2u + current.layer / 0x10000u; i++) {
        proof *= 3u;
    }
    if proof != 9u {
        atomicOr(&status.problems, PROBLEM_LOOP_CUT);
    }
#endif
}
