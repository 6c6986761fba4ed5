package com.acme.util;

public class Text {
  public static String tidy(String text) {
    return text.trim();
  }
}
