package com.acme.app;

import com.acme.core.Greeter;

public class App {
  public static void main(String[] args) {
    System.out.println(Greeter.greet("world"));
  }
}
