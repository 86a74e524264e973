package dev.retry.spring.slice;

import org.junit.jupiter.api.Tag;
import org.springframework.boot.data.jpa.test.autoconfigure.DataJpaTest;

@DataJpaTest
@Tag("slow")
class JpaSliceTest extends JpaSliceRules {}
