package dev.retry.spring.slice;

import org.springframework.boot.test.autoconfigure.orm.jpa.DataJpaTest;

@DataJpaTest
@Tag("slow")
class JpaSliceTest extends JpaSliceRules {}
