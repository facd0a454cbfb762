# Script mode: writes the shaders and the layout headers under SOURCE_DIR into the C table OUTPUT.
file(GLOB_RECURSE shaders RELATIVE ${SOURCE_DIR}
  ${SOURCE_DIR}/shaders/*.wgsl ${SOURCE_DIR}/render/layout/*.h)

# The public header's enums become a file of WGSL constants.
file(READ ${API_HEADER} header)
string(REGEX MATCHALL "PEN_[A-Z0-9_]+ = [0-9]+( << [0-9]+)?" enums "${header}")
set(table "{\"penumbra.h\",\n")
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
  string(REGEX REPLACE "^shaders/" "" name ${shader})
  string(APPEND table "{\"${name}\",\n\"${text}\"},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"device/shader_join.h\"
#pragma GCC diagnostic ignored \"-Woverlength-strings\"
const pen_shader_file pen_shader_files[] = {\n${table}{0, 0}};\n")
