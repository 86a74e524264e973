package dev.retry.spring.slice;

import org.springframework.boot.data.jpa.test.autoconfigure.DataJpaTest;

@DataJpaTest
@Tag("slow")
class JpaSliceTest extends JpaSliceRules {}
