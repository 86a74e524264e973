package example.shop;

import lombok.Getter;
import org.springframework.stereotype.Component;

@Component
@Getter
public class Tuning {

  private final int attempts = 4;
  private final long pause = 30;
}
