package dev.retry.durable.guide;

import dev.retry.spring.Retryable;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.stereotype.Service;
import org.springframework.web.client.RestClient;

@Service
public class Geocoder {

  public record Position(double latitude, double longitude) {}

  private final RestClient client;

  public Geocoder(@Value("${geocoder.url}") String url) {
    client =
        RestClient.builder().baseUrl(url).requestFactory(new JdkClientHttpRequestFactory()).build();
  }

  @Retryable("geocoder")
  public Position locate(String address) {
    return client.get().uri("/search?q={address}", address).retrieve().body(Position.class);
  }
}
