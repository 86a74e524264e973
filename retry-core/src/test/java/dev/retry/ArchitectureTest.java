package dev.retry;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.retry.internal.call.BlockingLoop;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {

  private static final JavaClasses CORE =
      new ClassFileImporter()
          .importUrl(Retry.class.getProtectionDomain().getCodeSource().getLocation());

  /** Each folder may use only those before it. */
  private static final List<String> FOLDERS =
      Stream.of("time", "limit", "spi", "policy", "call")
          .map(name -> "dev.retry.internal." + name)
          .toList();

  @Test
  void everyInternalFolderHasItsPlaceInTheOrder() {
    assertThat(
            CORE.stream()
                .map(JavaClass::getPackageName)
                .filter(name -> name.startsWith("dev.retry.internal.")))
        .hasSameElementsAs(FOLDERS);
  }

  @Test
  void arrowsBetweenFoldersPointOneWay() {
    for (int later = 1; later < FOLDERS.size(); later++) {
      noClasses()
          .that()
          .resideInAnyPackage(FOLDERS.subList(0, later).toArray(String[]::new))
          .should()
          .dependOnClassesThat()
          .resideInAPackage(FOLDERS.get(later))
          .check(CORE);
    }
  }

  @Test
  void theBlockingCallIsSmallEnoughForHotSpotToInline() {
    var listing = new StringWriter();
    var out = new PrintWriter(listing);
    String classFile = BlockingLoop.class.getResource("BlockingLoop.class").toString();
    ToolProvider.findFirst("javap").orElseThrow().run(out, out, "-c", classFile);

    // The last instruction is a return, which takes one byte.
    Matcher lastOffset =
        Pattern.compile("(?s) T call\\(.*?(\\d+): areturn\\s+Exception table")
            .matcher(listing.toString());
    assertThat(lastOffset.find()).isTrue();
    assertThat(Integer.parseInt(lastOffset.group(1)) + 1).isBetween(100, 325);
  }
}
