services:
  app:
    build: .
    environment:
      MODESURVEY_URL: ${MODESURVEY_URL:-http://localhost:8000}
    ports:
      - "127.0.0.1:8000:8000"
    volumes:
      - data:/data
    restart: unless-stopped

volumes:
  data:
