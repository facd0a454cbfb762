# Script mode: writes every WGSL file under SOURCE_DIR into the C table OUTPUT.
file(GLOB_RECURSE shaders RELATIVE ${SOURCE_DIR} ${SOURCE_DIR}/*.wgsl)
set(table "")
foreach(shader IN LISTS shaders)
  file(READ ${SOURCE_DIR}/${shader} text)
  string(REPLACE "\\" "\\\\" text "${text}")
  string(REPLACE "\"" "\\\"" text "${text}")
  string(REPLACE "?" "\\?" text "${text}")
  string(REPLACE "\n" "\\n\"\n\"" text "${text}")
  string(APPEND table "{\"${shader}\",\n\"${text}\"},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"gpu/shader_source.h\"
#pragma GCC diagnostic ignored \"-Woverlength-strings\"
const pen_shader_file pen_shader_files[] = {\n${table}{0, 0}};\n")
