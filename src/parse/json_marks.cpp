#include "parse/json_marks.hpp"

#include <bit>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace datavet {

std::size_t next_quote_or_bracket_plainly(std::string_view text, std::size_t from) {
  for (std::size_t at = from; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '"' || c == '[' || c == ']' || c == '{' || c == '}') return at;
  }
  return text.size();
}

std::size_t next_quote_or_bracket(std::string_view text, std::size_t from) {
#ifdef __SSE2__
  for (; from + sizeof(__m128i) <= text.size(); from += sizeof(__m128i)) {
    const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(text.data() + from));
    // Setting this bit turns square brackets into curly ones, and nothing else into either.
    const __m128i curled = _mm_or_si128(bytes, _mm_set1_epi8(0x20));
    const __m128i brackets =
        _mm_or_si128(_mm_cmpeq_epi8(curled, _mm_set1_epi8('{')), _mm_cmpeq_epi8(curled, _mm_set1_epi8('}')));
    const int found = _mm_movemask_epi8(_mm_or_si128(brackets, _mm_cmpeq_epi8(bytes, _mm_set1_epi8('"'))));
    if (found != 0) return from + std::countr_zero(static_cast<unsigned>(found));
  }
#endif
  return next_quote_or_bracket_plainly(text, from);
}

}  // namespace datavet
