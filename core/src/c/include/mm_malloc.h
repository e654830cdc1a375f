/* MinGW's <malloc.h> expects a compiler to have this. */
#ifndef __MM_MALLOC_H
#define __MM_MALLOC_H

#if defined _WIN32
void *_aligned_malloc(__SIZE_TYPE__, __SIZE_TYPE__), _aligned_free(void *);
#define _mm_malloc(size, alignment) _aligned_malloc(size, alignment)
#define _mm_free(block) _aligned_free(block)
#else
void *aligned_alloc(__SIZE_TYPE__, __SIZE_TYPE__);
void free(void *);
static __inline__ void *_mm_malloc(__SIZE_TYPE__ __size, __SIZE_TYPE__ __alignment) {
  if (__alignment < sizeof(void *)) __alignment = sizeof(void *);
  return aligned_alloc(__alignment, (__size + __alignment - 1) / __alignment * __alignment);
}
#define _mm_free(block) free(block)
#endif

#endif
