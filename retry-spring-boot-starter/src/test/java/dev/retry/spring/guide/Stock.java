package dev.retry.spring.guide;

import dev.retry.spring.Retryable;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.stereotype.Service;

@Service
public class Stock {

  /** Stands for your client of the remote service. */
  public interface Warehouse {
    int count(String article);
  }

  private final Warehouse warehouse;
  private final Map<String, Integer> lastCounts = new ConcurrentHashMap<>();

  public Stock(Warehouse warehouse) {
    this.warehouse = warehouse;
  }

  @Retryable(strategy = "warehouse", fallback = "lastCount")
  public int count(String article) {
    int count = warehouse.count(article);
    lastCounts.put(article, count);
    return count;
  }

  int lastCount(String article) {
    return lastCounts.getOrDefault(article, 0);
  }
}
