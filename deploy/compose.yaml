name: fleetodds

services:
  bot:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    env_file: fleetodds.env
    restart: unless-stopped
    init: true
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    tmpfs: [/tmp]
    volumes: ["data:/data"]
    logging:
      driver: local

volumes:
  data:
