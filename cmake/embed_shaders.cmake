# Script mode: writes every WGSL file under SOURCE_DIR into the C table OUTPUT.
file(GLOB_RECURSE shaders RELATIVE ${SOURCE_DIR} ${SOURCE_DIR}/*.wgsl ${SOURCE_DIR}/*.h)

# The public header's enums become a file of WGSL constants.
file(READ ${API_HEADER} header)
string(REGEX MATCHALL "PEN_[A-Z0-9_]+ = [0-9]+( << [0-9]+)?" enums "${header}")
set(table "{\"api.wgsl\",\n")
foreach(enum IN LISTS enums)
  string(APPEND table "\"const ${enum}u;\\n\"\n")
endforeach()
string(REPLACE " << " "u << " table "${table}},\n")

foreach(shader IN LISTS shaders)
  file(READ ${SOURCE_DIR}/${shader} text)
  string(REPLACE "\\" "\\\\" text "${text}")
  string(REPLACE "\"" "\\\"" text "${text}")
  string(REPLACE "?" "\\?" text "${text}")
  string(REPLACE "\n" "\\n\"\n\"" text "${text}")
  string(APPEND table "{\"${shader}\",\n\"${text}\"},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"device/webgpu/shader_source.h\"
#pragma GCC diagnostic ignored \"-Woverlength-strings\"
const pen_shader_file pen_shader_files[] = {\n${table}{0, 0}};\n")
