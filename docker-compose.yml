# Put MODESURVEY_URL and POSTGRES_PASSWORD into a file called .env; see docs/how-to/hosting.md.
x-service: &service
  restart: unless-stopped
  security_opt: [no-new-privileges:true]

services:
  app:
    <<: *service
    build: .
    # It also starts the job workers. Add --workers N to use fewer cores than the machine has.
    command: [modesurvey, serve, --host, 0.0.0.0]
    environment:
      MODESURVEY_URL: ${MODESURVEY_URL:?Set it to the public address, such as https://study.example.org}
      DATABASE_URL: postgres://modesurvey@database/modesurvey
      PGPASSWORD: ${POSTGRES_PASSWORD:?Set it to a long random text}
    volumes:
      - data:/data
      - files:/files
    depends_on:
      database:
        condition: service_healthy
    healthcheck:
      test: [CMD, python, -c, "from urllib.request import urlopen; urlopen('http://127.0.0.1:8000/health/')"]
      interval: 30s
      timeout: 10s
      start_period: 5m # an upgrade makes a backup first

  database:
    <<: *service
    image: postgres:17
    # A failed statement would otherwise be logged with its answers and its time of day.
    command: [postgres, -c, log_min_error_statement=panic, -c, log_error_verbosity=terse, -c, log_checkpoints=off]
    environment:
      POSTGRES_USER: modesurvey
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it to a long random text}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=modesurvey]
      interval: 5s

  proxy:
    <<: *service
    image: caddy:2
    environment:
      MODESURVEY_URL: ${MODESURVEY_URL:?}
    ports: ["80:80", "443:443"]
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    depends_on:
      app:
        condition: service_healthy
    healthcheck:
      test: [CMD, wget, -q, --spider, "http://127.0.0.1:2020/"]
      interval: 30s

volumes:
  data:
  files:
  database:
  certificates:
