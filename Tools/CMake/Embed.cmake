# cmake -DINPUT=file -DOUTPUT=file.cpp -DNAME=name -P Embed.cmake
# Writes a function lull::embedded::NAME() that returns the file's bytes. They are spelt as little-endian 64-bit words,
# which every compiler takes, and far sooner than single bytes.

file(READ "${INPUT}" digits HEX)
file(SIZE "${INPUT}" size)
math(EXPR missing "8 - ${size} % 8")
string(REPEAT "00" ${missing} padding)
string(REGEX REPLACE "(..)(..)(..)(..)(..)(..)(..)(..)" "0x\\8\\7\\6\\5\\4\\3\\2\\1,\n" words "${digits}${padding}")
file(WRITE "${OUTPUT}" "#include <string_view>
namespace lull::embedded {
static const unsigned long long words[] = {
${words}};
std::string_view ${NAME}() noexcept { return {reinterpret_cast<const char*>(words), ${size}}; }
}
")
