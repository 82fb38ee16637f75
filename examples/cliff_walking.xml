<?xml version="1.0" encoding="UTF-8"?>
<Mission xmlns="http://ProjectMalmo.microsoft.com">
  <About>
    <Summary>Walk round the lava to the emerald block.</Summary>
  </About>
  <ServerSection>
    <ServerHandlers>
      <FlatWorldGenerator generatorString="3;7,3*1;1;"/>
      <DrawingDecorator>
        <!-- A pen of 6 by 3 cells. Lava fills the straight way from the start to the goal. -->
        <DrawCuboid x1="-1" y1="4" z1="-1" x2="6" y2="4" z2="3" type="glass"/>
        <DrawCuboid x1="0" y1="4" z1="0" x2="5" y2="4" z2="2" type="air"/>
        <DrawLine x1="1" y1="3" z1="0" x2="4" y2="3" z2="0" type="lava"/>
        <DrawBlock x="5" y="3" z="0" type="emerald_block"/>
      </DrawingDecorator>
    </ServerHandlers>
  </ServerSection>
  <AgentSection mode="Survival">
    <Name>Walker</Name>
    <AgentStart>
      <Placement x="0.5" y="4" z="0.5" yaw="270" pitch="30"/>
    </AgentStart>
    <AgentHandlers>
      <ObservationFromDiscreteCell/>
      <DiscreteMovementCommands>
        <ModifierList type="allow-list">
          <command>movenorth</command>
          <command>movesouth</command>
          <command>moveeast</command>
          <command>movewest</command>
        </ModifierList>
      </DiscreteMovementCommands>
      <RewardForSendingCommand reward="-1"/>
      <RewardForMissionEnd>
        <Reward description="goal" reward="100"/>
        <Reward description="lava" reward="-100"/>
      </RewardForMissionEnd>
      <AgentQuitFromTouchingBlockType>
        <Block type="emerald_block" description="goal"/>
        <Block type="lava" description="lava"/>
      </AgentQuitFromTouchingBlockType>
      <AgentQuitFromReachingCommandQuota total="200" description="lost"/>
    </AgentHandlers>
  </AgentSection>
</Mission>
