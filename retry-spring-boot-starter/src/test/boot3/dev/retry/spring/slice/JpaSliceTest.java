package dev.retry.spring.slice;

import org.junit.jupiter.api.Tag;
import org.springframework.boot.test.autoconfigure.orm.jpa.DataJpaTest;

@DataJpaTest
@Tag("slow")
class JpaSliceTest extends JpaSliceRules {}
